package pmi

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"

	"golang.org/x/sys/unix"
)

// A Client is a rank's connection to its launcher. Its methods block, and are for one thread at a time.
type Client struct {
	Rank, Size   int
	Appnum       int    // which of the launcher's programs this is; -1 if it does not say
	UniverseSize int    // how many processes could usefully run; -1 if it does not say
	Job          string // the launcher's name for the job, unique only among its own jobs
	FD           int    // the socket; writing "cmd=abort exitcode=N\n" to it ends the job
	Ours         bool   // the launcher is gompi's: it can spawn, and all the ranks are on one host
	Parent       string // in a spawned job, the port at which its parents wait

	unread []byte
}

// Connect joins the job that the environment describes. It returns nil and no error if the process
// is a job of its own: no launcher started it, or it is the child of a rank.
func Connect(getenv func(name string) string) (*Client, error) {
	fd, err := findLauncher(getenv)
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
	c := &Client{Rank: rank, Size: int(size), FD: fd}
	if err := c.greet(); err != nil {
		return nil, err
	}
	return c, nil
}

// greet learns about the job. gompi's launcher says everything in its first reply; others must be asked.
func (c *Client) greet() error {
	greeting, err := c.call("cmd=init pmi_version=1 pmi_subversion=1", "response_to_init")
	c.Ours = greeting.field("launcher") == "gompi"
	c.Parent = unescape(greeting.field("parent"))
	ask := func(request, answer string) message {
		reply := greeting
		if err == nil && !c.Ours {
			reply, err = c.call(request, answer)
		}
		return reply
	}
	c.Job = ask("cmd=get_my_kvsname", "my_kvsname").field("kvsname")
	c.Appnum = ask("cmd=get_appnum", "appnum").number("appnum", -1)
	c.UniverseSize = ask("cmd=get_universe_size", "universe_size").number("size", -1)
	return err
}

// Put publishes a value, which every rank can get after the next barrier. The key is one word of
// under 64 bytes, used once in a job. The value is any 341 bytes, or 1023 letters and digits.
func (c *Client) Put(key, value string) error {
	text := escape(value)
	if len(key) >= maxKey || key != escape(key) || len(text) >= maxValue {
		return fmt.Errorf("the key %q with a value of %d bytes does not fit the launcher's protocol", key, len(value))
	}
	_, err := c.call("cmd=put kvsname="+c.Job+" key="+key+" value="+text, "put_result")
	return err
}

// Barrier returns when every rank of the job has called it.
func (c *Client) Barrier() error {
	_, err := c.call("cmd=barrier_in", "barrier_out")
	return err
}

// BarrierWhile is Barrier that calls work again and again while it waits.
func (c *Client) BarrierWhile(work func()) error {
	const request = "cmd=barrier_in"
	err := c.send(request)
	for ready := 0; err == nil && ready <= 0 && len(c.unread) == 0; {
		work()
		ready, _ = unix.Poll([]unix.PollFd{{Fd: int32(c.FD), Events: unix.POLLIN}}, 0)
	}
	_, err = c.answer(request, "barrier_out", err)
	return err
}

// Get returns the value that some rank put before the last barrier.
func (c *Client) Get(key string) (string, error) {
	reply, err := c.call("cmd=get kvsname="+c.Job+" key="+key, "get_result")
	if err != nil {
		return "", err
	}
	return unescape(reply.field("value")), nil
}

// Hosts returns the host of each rank. Hosts are numbered from 0 in the order of their first ranks.
func (c *Client) Hosts() ([]int, error) {
	if c.Ours {
		return make([]int, c.Size), nil
	}
	text, err := c.Get(mappingKey)
	if err != nil {
		return nil, err
	}
	return parseMapping(text, c.Size)
}

// Finalize tells the launcher that the process may now exit. The socket stays open, because it is
// how the rank's children know that they are not ranks themselves.
func (c *Client) Finalize() error {
	_, err := c.call("cmd=finalize", "finalize_ack")
	return err
}

// Rejoin takes Finalize back. Not every launcher still listens by then.
func (c *Client) Rejoin() error {
	_, err := c.call("cmd=init pmi_version=1 pmi_subversion=1", "response_to_init")
	return err
}

func (c *Client) call(request, answer string) (message, error) {
	return c.answer(request, answer, c.send(request))
}

// answer reads the reply to a request, unless sending that failed.
func (c *Client) answer(request, answer string, sendErr error) (reply message, err error) {
	if err = sendErr; err == nil {
		reply, err = c.receive()
	}
	if err != nil {
		return "", fmt.Errorf("lost the connection to the launcher: %w", err)
	}
	if reply.field("cmd") != answer || reply.number("rc", 0) != 0 {
		return "", fmt.Errorf("the launcher answered %q to %q", reply, request)
	}
	return reply, nil
}

func (c *Client) send(request string) error {
	for line := []byte(request + "\n"); len(line) > 0; {
		n, err := unix.SendmsgN(c.FD, line, nil, nil, unix.MSG_NOSIGNAL)
		if err == nil {
			line = line[n:]
		} else if !c.retry(err, unix.POLLOUT) {
			return err
		}
	}
	return nil
}

func (c *Client) receive() (message, error) {
	var chunk [maxValue]byte
	for len(c.unread) <= maxLine {
		if line, rest, whole := bytes.Cut(c.unread, []byte{'\n'}); whole {
			c.unread = rest
			return message(line), nil
		}
		switch n, err := unix.Read(c.FD, chunk[:]); {
		case n > 0:
			c.unread = append(c.unread, chunk[:n]...)
		case err == nil:
			return "", io.ErrUnexpectedEOF
		case !c.retry(err, unix.POLLIN):
			return "", err
		}
	}
	return "", errors.New("its reply has no end")
}

// retry reports whether a failed transfer is worth repeating, and waits until it is.
func (c *Client) retry(err error, event int16) bool {
	if errors.Is(err, unix.EAGAIN) {
		_, err = unix.Poll([]unix.PollFd{{Fd: int32(c.FD), Events: event}}, -1)
	}
	return err == nil || errors.Is(err, unix.EINTR)
}
