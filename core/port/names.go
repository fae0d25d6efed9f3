package port

import (
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"gompi/core/errs"
	"gompi/internal/descriptor"
)

// A publication needs no server, and no attention from its publisher, which may be computing. It is
// a socket whose name makes it unique among the user's, and a memfd of the same name that holds the
// port. A look-up finds that in /proc, where only the same user can open it.
type publication struct {
	port          string
	claim, record *descriptor.Held
}

func (p publication) withdraw() {
	_, _ = p.record.Close(), p.claim.Close() // neither has output to lose
}

const labelPrefix = "gompi-name-"

func labelOf(service string) string {
	hash := fnv.New128a()
	_, _ = hash.Write([]byte(service)) // it cannot fail
	return fmt.Sprintf("%s%d-%x", labelPrefix, os.Geteuid(), hash.Sum(nil))
}

// Publish lets the user's processes on this host look up a port by a service's name, for as long as
// this process uses MPI.
func (o *Office) Publish(service, port string) error {
	claim, err := newSocket(unix.SOCK_DGRAM)
	if err != nil {
		return err
	}
	label, record := labelOf(service), -1
	p := publication{port: port, claim: descriptor.Hold(claim)}
	if err = unix.Bind(claim, abstract(label)); err == nil {
		record, err = descriptor.Memory(label)
	}
	if err == nil {
		p.record = descriptor.Hold(record)
		_, err = unix.Write(record, []byte(port+"\x00"))
	}
	if err == nil {
		o.names[service] = p
		return nil
	}
	if p.withdraw(); errors.Is(err, unix.EADDRINUSE) {
		return errs.New(errs.Service, "the service %q is already published on this host", service)
	}
	return errs.New(errs.Other, "publishing the service %q: %s", service, err.Error())
}

// Unpublish withdraws a name that this process published.
func (o *Office) Unpublish(service, port string) error {
	p, published := o.names[service]
	if !published || p.port != port {
		return errs.New(errs.Service, "this process has not published the service %q with the port %q", service, port)
	}
	p.withdraw()
	delete(o.names, service)
	return nil
}

// LookUp returns the port that is published under a service's name. It is at most limit bytes long.
func (o *Office) LookUp(service string, limit int) (string, error) {
	if p, ours := o.names[service]; ours {
		return p.port, nil
	}
	probe, err := newSocket(unix.SOCK_DGRAM)
	if err != nil {
		return "", err
	}
	defer discard(probe)
	// Programs poll for a name, so its absence is found without reading /proc.
	if label := labelOf(service); unix.Connect(probe, abstract(label)) == nil {
		port, ok := readRecord(o.records[label], label, limit)
		if !ok {
			o.records = findRecords()
			port, ok = readRecord(o.records[label], label, limit)
		}
		if ok {
			return port, nil
		}
	}
	return "", errs.New(errs.Name, "no process of this user on this host has published the service %q", service)
}

// findRecords returns the paths of all the user's publications, by label, so that one search serves many look-ups.
func findRecords() map[string]string {
	paths := map[string]string{}
	for _, process := range numbersIn("/proc") {
		for _, file := range numbersIn(process + "/fd") {
			if label := labelAt(file); strings.HasPrefix(label, labelPrefix) && isOurs(file) {
				paths[label] = file
			}
		}
	}
	return paths
}

func labelAt(path string) string {
	target, _ := os.Readlink(path)
	return strings.TrimSuffix(strings.TrimPrefix(target, "/memfd:"), " (deleted)")
}

func isOurs(path string) bool {
	var stat unix.Stat_t
	return unix.Stat(path, &stat) == nil && int(stat.Uid) == os.Geteuid()
}

// numbersIn returns the paths of the numbered entries of a directory, or none if it is closed to us.
func numbersIn(dir string) (paths []string) {
	for _, entry := range descriptor.ReadDir(dir) {
		if _, err := strconv.Atoi(entry); err == nil {
			paths = append(paths, dir+"/"+entry)
		}
	}
	return paths
}

func readRecord(path, label string, limit int) (port string, ok bool) {
	if labelAt(path) != label {
		return "", false
	}
	fd, err := descriptor.Open(path, unix.O_RDONLY|unix.O_NONBLOCK)
	if err != nil {
		return "", false
	}
	defer discard(fd)
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) != nil || int(stat.Uid) != os.Geteuid() { // root can open anyone's
		return "", false
	}
	text := make([]byte, limit+1)
	n, _ := unix.Pread(fd, text, 0)
	return strings.CutSuffix(string(text[:max(n, 0)]), "\x00") // without the end it is still being written
}
