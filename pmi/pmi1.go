package pmi

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"gompi/internal/descriptor"
)

// A pmi1 is the rank's end of PMI-1.
type pmi1 struct {
	socket     *descriptor.Held
	job        string // the launcher's name for it
	rank, size int
	unread     []byte
	file       int // the descriptor that came with a reply, or 0
}

func connectPMI1(getenv func(string) string) (*Client, error) {
	fd, err := findSocket(getenv)
	if fd < 0 {
		return nil, err
	}
	rank, rankErr := strconv.Atoi(getenv("PMI_RANK"))
	size, sizeErr := strconv.ParseInt(getenv("PMI_SIZE"), 10, 32)
	if rankErr != nil || sizeErr != nil || rank < 0 || rank >= int(size) {
		return nil, fmt.Errorf("the launcher set PMI_RANK to %q and PMI_SIZE to %q, which name no rank of a job",
			getenv("PMI_RANK"), getenv("PMI_SIZE"))
	}
	unix.CloseOnExec(fd)
	return greet(&pmi1{socket: descriptor.Hold(fd), rank: rank, size: int(size)})
}

const initRequest = "cmd=init pmi_version=1 pmi_subversion=1"

// greet learns about the job. gompi's launcher says everything in its first reply; others must be asked.
func greet(p *pmi1) (*Client, error) {
	greeting, err := p.call(initRequest, "response_to_init")
	c := &Client{Rank: p.rank, Size: p.size, FD: p.socket.Number(), protocol: p}
	c.Ours = greeting.field("launcher") == "gompi"
	c.Parent = unescape(greeting.field("parent"))
	ask := func(request, answer string) message {
		reply := greeting
		if err == nil && !c.Ours {
			reply, err = p.call(request, answer)
		}
		return reply
	}
	p.job = ask("cmd=get_my_kvsname", "my_kvsname").field("kvsname")
	c.Appnum = ask("cmd=get_appnum", "appnum").number("appnum", -1)
	c.UniverseSize = ask("cmd=get_universe_size", "universe_size").number("size", -1)
	if err != nil {
		return nil, err
	}
	return c, nil
}

// Slurm takes no line of over 1,024 bytes, and each launcher gives some punctuation a meaning of its own.
// So a value is stored in pieces of base 64, each after a letter that says whether it is the last.
const (
	pieceSize       = 480
	more, lastPiece = "m", "l"
)

func pieceKey(key string, rank, piece int) string {
	return key + "-" + strconv.Itoa(rank) + "-" + strconv.Itoa(piece)
}

func (p *pmi1) Put(key, value string) (err error) {
	for piece, mark := 0, more; mark == more && err == nil; piece++ {
		n := min(len(value), pieceSize)
		if n == len(value) {
			mark = lastPiece
		}
		text := mark + base64.RawURLEncoding.EncodeToString([]byte(value[:n]))
		_, err = p.call("cmd=put kvsname="+p.job+" key="+pieceKey(key, p.rank, piece)+" value="+text, "put_result")
		value = value[n:]
	}
	return err
}

func (p *pmi1) Get(rank int, key string) (string, error) {
	var value []byte
	for piece, last := 0, false; !last; piece++ {
		text, err := p.get(pieceKey(key, rank, piece))
		if err != nil {
			return "", err
		}
		last = !strings.HasPrefix(text, more)
		if value, err = base64.RawURLEncoding.AppendDecode(value, []byte(text[min(len(text), 1):])); err != nil {
			return "", fmt.Errorf("the launcher has damaged rank %d's value for %s", rank, key)
		}
	}
	return string(value), nil
}

func (p *pmi1) get(key string) (string, error) {
	reply, err := p.call("cmd=get kvsname="+p.job+" key="+key, "get_result")
	return reply.field("value"), err
}

func (p *pmi1) placement() []int {
	text, _ := p.get(mappingKey) // Hydra drops a mapping that is too long
	return parseMapping(text, p.size)
}

func (p *pmi1) Barrier() error {
	_, err := p.call("cmd=barrier_in", "barrier_out")
	return err
}

func (p *pmi1) BarrierWhile(work func()) error {
	const request = "cmd=barrier_in"
	err := p.send(request)
	for ready := 0; err == nil && ready <= 0 && len(p.unread) == 0; {
		work()
		ready, _ = unix.Poll([]unix.PollFd{{Fd: int32(p.socket.Number()), Events: unix.POLLIN}}, 0)
	}
	_, err = p.answer(request, "barrier_out", err)
	return err
}

// Finalize leaves the socket open, because it is how the rank's children know that they are not ranks.
func (p *pmi1) Finalize() error {
	_, err := p.call("cmd=finalize", "finalize_ack")
	return err
}

// Close hangs up on a launcher that was adopted.
func (c *Client) Close() {
	if p, err := c.ours(); err == nil {
		_ = p.socket.Close() // every request has been answered
	}
}

func (p *pmi1) Rejoin() error {
	_, err := p.call(initRequest, "response_to_init")
	return err
}

func (p *pmi1) call(request, answer string) (message, error) {
	return p.answer(request, answer, p.send(request))
}

// answer reads the reply to a request, unless sending that failed.
func (p *pmi1) answer(request, answer string, sendErr error) (reply message, err error) {
	if err = sendErr; err == nil {
		reply, err = p.receive()
	}
	if err != nil {
		return "", fmt.Errorf("lost the connection to the launcher: %w", descriptor.Explain(err))
	}
	if reply.field("cmd") != answer || reply.number("rc", 0) != 0 {
		return "", fmt.Errorf("the launcher answered %q to %q", reply, request)
	}
	return reply, nil
}

func (p *pmi1) send(request string) error {
	for line := []byte(request + "\n"); len(line) > 0; {
		n, err := unix.SendmsgN(p.socket.Number(), line, nil, nil, unix.MSG_NOSIGNAL)
		if err == nil {
			line = line[n:]
		} else if !p.retry(err, unix.POLLOUT) {
			return err
		}
	}
	return nil
}

func (p *pmi1) receive() (message, error) {
	var chunk [maxValue]byte
	for len(p.unread) <= maxLine {
		if line, rest, whole := bytes.Cut(p.unread, []byte{'\n'}); whole {
			p.unread = rest
			return message(line), nil
		}
		switch n, file, err := descriptor.Receive(p.socket.Number(), chunk[:]); {
		case n > 0:
			p.unread, p.file = append(p.unread, chunk[:n]...), max(p.file, file)
		case err == nil:
			return "", io.ErrUnexpectedEOF
		case !p.retry(err, unix.POLLIN):
			return "", err
		}
	}
	return "", errors.New("its reply has no end")
}

// retry reports whether a failed transfer is worth repeating, and waits until it is.
func (p *pmi1) retry(err error, event int16) bool {
	if errors.Is(err, unix.EAGAIN) {
		_, err = unix.Poll([]unix.PollFd{{Fd: int32(p.socket.Number()), Events: event}}, -1)
	}
	return err == nil || errors.Is(err, unix.EINTR)
}
