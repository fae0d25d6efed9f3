package pmi

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"

	"gompi/internal/mem"
)

func environment(assignments string) func(string) string {
	return func(name string) string { return message(assignments).field(name) }
}

// pair returns a launcher's end of a socket, and the environment of the rank at the other end.
func pair(t *testing.T, rank, size int) (*os.File, func(string) string) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Close(fds[1]) })
	return os.NewFile(uintptr(fds[0]), "launcher"), environment(fmt.Sprintf("PMI_FD=%d PMI_RANK=%d PMI_SIZE=%d", fds[1], rank, size))
}

type recorder struct {
	reply    func(string)
	programs []Program
}

func (r *recorder) Reply(line string)               { r.reply(line) }
func (r *recorder) Report([]byte)                   {}
func (r *recorder) Abort(int)                       {}
func (r *recorder) ReplyWithFile(string, int) error { return errors.ErrUnsupported }
func (r *recorder) Spawn(programs []Program, parent string) error {
	r.programs = programs
	return errors.New("no room for " + parent)
}

// runRanks runs a function as each rank of a job. Its launcher drops backslashes, as Hydra 5 does.
func runRanks(t *testing.T, server *Server, run func(c *Client)) {
	var serving sync.Mutex
	var ranks sync.WaitGroup
	for rank := range server.Size {
		socket, getenv := pair(t, rank, server.Size)
		session := server.Open(rank/2, &recorder{reply: func(line string) {
			if len(line)+maxJobName+maxKey+len(" kvsname= key=") > 1024 {
				t.Errorf("the value is too long in %q", line)
			}
			_, _ = socket.WriteString(strings.ReplaceAll(line, `\`, ""))
		}})
		go func() {
			for part := make([]byte, 7); ; { // requests may arrive in any pieces
				n, err := socket.Read(part)
				if err != nil {
					return
				}
				serving.Lock()
				_ = session.Receive(part[:n])
				serving.Unlock()
			}
		}()
		ranks.Go(func() {
			if c, err := Connect(getenv); err != nil {
				t.Error(err)
			} else {
				run(c)
			}
		})
	}
	ranks.Wait()
}

func TestRanksExchangeValuesThroughServer(t *testing.T) {
	sizes := []int{0, 256, pieceSize, pieceSize + 1, 5000}
	value := func(rank int) string {
		text := make([]byte, sizes[rank])
		for i := range text {
			text[i] = byte(i + rank)
		}
		return string(text)
	}
	runRanks(t, &Server{Job: "j", Size: len(sizes), UniverseSize: 9, Parent: "a port"}, func(c *Client) {
		if c.Appnum != c.Rank/2 || c.UniverseSize != 9 || c.Parent != "a port" || !c.Ours {
			t.Errorf("Connect gave %+v", c)
		}
		if err := errors.Join(c.Put("key", value(c.Rank)), c.Barrier()); err != nil {
			t.Error(err)
		}
		for other := range c.Size {
			if got, err := c.Get(other, "key"); got != value(other) || err != nil {
				t.Errorf("rank %d's value is %q, %v", other, got, err)
			}
		}
		if _, err := c.Get(0, "absent"); err == nil {
			t.Error("got an absent key")
		}
		if err := c.Spawn(nil, "my port"); err == nil || err.Error() != "no room for my port" {
			t.Errorf("Spawn gave %v", err)
		}
		if err := c.Finalize(); err != nil {
			t.Error(err)
		}
	})
}

func TestHostsWithoutAMapping(t *testing.T) {
	want := []int{0, 1, 1, 0, 2, 1}
	runRanks(t, &Server{Job: "j", Size: len(want)}, func(c *Client) {
		if hosts, err := c.compareHosts("host " + strconv.Itoa(7-want[c.Rank])); !slices.Equal(hosts, want) {
			t.Errorf("the hosts are %v, %v", hosts, err)
		}
	})
	runRanks(t, &Server{Job: "j", Size: 3, values: map[string]string{mappingKey: "(vector,0,1,(0,"}}, func(c *Client) {
		c.Ours = false
		if hosts, err := c.Hosts(); !slices.Equal(hosts, []int{0, 0, 0}) {
			t.Errorf("with a mapping that was cut short, the hosts are %v, %v", hosts, err)
		}
	})
}

func TestClientUnderstandsOtherLaunchers(t *testing.T) {
	for name, replies := range map[string]string{
		"hydra": "response_to_init pmi_version=1 pmi_subversion=1 rc=0;my_kvsname kvsname=K;appnum appnum=0;" +
			"universe_size size=-1;get_result rc=0 msg=success value=(vector,(0,2,2));get_result rc=-1 value=unknown",
		"slurm": "response_to_init rc=0 pmi_version=1 pmi_subversion=1;my_kvsname rc=0 kvsname=K;appnum rc=0 appnum=-1;" +
			"universe_size rc=0 size=3;get_result rc=0 value=(vector,(0,1,2),(1,1,1));get_result rc=1",
	} {
		socket, getenv := pair(t, 1, 3)
		go func() {
			requests := bufio.NewScanner(socket)
			for reply := range strings.SplitSeq(replies, ";") {
				requests.Scan()
				_, _ = socket.WriteString("cmd=" + reply + "\n")
			}
			_ = socket.Close()
		}()
		c, err := Connect(getenv)
		if err != nil || c.protocol.(*pmi1).job != "K" || c.Ours {
			t.Fatalf("%s: Connect gave %+v, %v", name, c, err)
		}
		if hosts, err := c.Hosts(); !slices.Equal(hosts, []int{0, 0, 1}) {
			t.Errorf("%s: hosts are %v, %v", name, hosts, err)
		}
		if _, err := c.Get(0, "absent"); err == nil {
			t.Errorf("%s: got an absent key", name)
		}
		if err := c.Spawn(nil, ""); err == nil || !strings.Contains(err.Error(), "only gompi's mpiexec") {
			t.Errorf("%s: Spawn gave %v", name, err)
		}
		if err := c.Barrier(); err == nil || !strings.Contains(err.Error(), "lost the connection") {
			t.Errorf("%s: with the launcher gone, Barrier gave %v", name, err)
		}
	}
}

func TestLaunchersWithoutPMI(t *testing.T) {
	for env, remedy := range map[string]string{
		"":                              "",
		"SLURM_NTASKS=8 SLURM_PROCID=0": "", // a batch script
		"SLURM_STEP_NUM_TASKS=1 PMIX_RANK=0 PMIX_NAMESPACE=slurm.pmix.1.0": "",
		"OMPI_COMM_WORLD_SIZE=1 PMIX_RANK=0 PMIX_NAMESPACE=n":              "",
		"SLURM_STEP_NUM_TASKS=4 GOMPI_SINGLETON=1":                         "",
		"SLURM_STEP_NUM_TASKS=4":                                           "srun --mpi=pmix",
		"SLURM_STEP_NUM_TASKS=1 PMIX_RANK=0 PMIX_NAMESPACE=n":              "LD_LIBRARY_PATH", // a Go test can load no library
		"OMPI_COMM_WORLD_SIZE=2":                                           "gompi's mpiexec",
		"PMIX_RANK=0":                                                      "gompi's mpiexec",
		"PMI_PORT=localhost:1":                                             "-pmi-port",
		"PMI_FD=987 PMI_SIZE=2 PMI_RANK=0":                                 "keep the descriptor",
		"PMI_FD=x":                                                         "not a file descriptor",
	} {
		c, err := Connect(environment(env))
		if c != nil || (err == nil) != (remedy == "") || err != nil && !strings.Contains(err.Error(), remedy) {
			t.Errorf("with %q, Connect gave %v, %v; want the remedy %q", env, c, err, remedy)
		}
	}
}

func TestPMIxStructures(t *testing.T) {
	if proc, value, info := mem.SizeOf[pmixProc](), mem.SizeOf[pmixValue](), mem.SizeOf[pmixInfo](); proc != 260 || value != 32 || info != 552 {
		t.Errorf("the sizes are %d, %d and %d", proc, value, info)
	}
}

func FuzzServer(f *testing.F) {
	f.Add("cmd=init\ncmd=put key=a value=%\ncmd=get key=a\ncmd=barrier_in\ncmd=start_job arg=%4 count=x\n", "a b=%\n")
	f.Fuzz(func(t *testing.T, requests, word string) {
		r := &recorder{reply: func(line string) {
			if strings.Index(line, "\n") != len(line)-1 {
				t.Errorf("the reply %q is not one line", line)
			}
		}}
		_ = (&Server{Size: 1}).Open(0, r).Receive([]byte(requests))

		want := []Program{{Count: 2, Args: []string{word, ""}, Env: []string{word}, Dir: word}, {Count: 1, Args: []string{":"}, Path: word}}
		_ = (&Server{Size: 1}).Open(0, r).Receive([]byte("cmd=start_job" + encodePrograms(want) + "\n"))
		if diff := cmp.Diff(want, r.programs); diff != "" {
			t.Error(diff)
		}
	})
}
