package fabric

import (
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"gompi/internal/inet"
)

const (
	// surveyTimeout lets TCP repeat one lost handshake.
	surveyTimeout = 2 * time.Second
	// surveyGrace is how long a better interface is awaited once another has proved itself.
	surveyGrace = 100 * time.Millisecond
)

// An Interface is a place at which the provider can open its endpoint.
type Interface struct {
	Name string
	IP   string // 4 or 16 bytes, or none on a network with addresses of its own
}

// A Survey finds out which interface reaches other hosts. Names and addresses do not tell: a bridge
// for containers or a VPN can have the same subnet on every host, and lead to none. So each host
// listens on all its addresses and connects to those of some others, and the kernel says by which of
// its own it got through. Nothing is sent or accepted.
type Survey struct {
	// Card is what other hosts need for Choose.
	Card string

	interfaces []Interface
	candidates []int // indexes of the interfaces with distinct IP addresses, the best first
	sockets    []int
}

// NewSurvey starts to listen on the interfaces, which are in the order of the provider's preference.
func NewSurvey(interfaces []Interface) *Survey {
	s := &Survey{interfaces: interfaces}
	var card []byte
	penalty := make([]int, len(interfaces))
	for i, in := range interfaces {
		if in.IP == "" || s.indexOf(in.IP) != i {
			continue
		}
		fd := s.socket(in.IP)
		if unix.Bind(fd, inet.Address(in.IP, 0)) == nil && unix.Listen(fd, unix.SOMAXCONN) == nil {
			_, port := inet.Local(fd)
			card = binary.BigEndian.AppendUint16(append(append(card, byte(len(in.IP))), in.IP...), port)
		}
		// Hosts must agree on the version of IP, and a tunnel may claim any speed.
		if penalty[i] = len(in.IP); isTunnel(fd, in.Name) {
			penalty[i] += 100
		}
		s.candidates = append(s.candidates, i)
	}
	slices.SortStableFunc(s.candidates, func(a, b int) int { return penalty[a] - penalty[b] })
	s.Card = string(card)
	return s
}

// Choose returns the index of the best of the interfaces that reach the most of the hosts with these
// cards. Where a firewall stops every connection, that is the best of all.
func (s *Survey) Choose(cards []string) int {
	if len(s.candidates) < 2 {
		return 0
	}
	polls, hostOf := s.connect(cards)
	reached := make([][]int, len(s.interfaces)) // the hosts, by interface
	best := s.candidates[0]
	deadline := time.Now().Add(surveyTimeout)
	for left := len(polls); left > 0 && len(reached[s.candidates[0]]) < len(cards) && time.Now().Before(deadline); {
		_, _ = unix.Poll(polls, max(int(time.Until(deadline).Milliseconds()), 1)) // if interrupted, it reports nothing
		for i, p := range polls {
			if p.Revents == 0 {
				continue
			}
			ip, _ := inet.Local(int(p.Fd))
			if by := s.indexOf(ip); p.Revents == unix.POLLOUT && by >= 0 && !slices.Contains(reached[by], hostOf[i]) {
				reached[by] = append(reached[by], hostOf[i])
			}
			polls[i] = unix.PollFd{Fd: -1}
			left--
		}
		best = slices.MaxFunc(s.candidates, func(a, b int) int { return len(reached[a]) - len(reached[b]) })
		if len(reached[best]) == len(cards) && time.Until(deadline) > surveyGrace {
			deadline = time.Now().Add(surveyGrace)
		}
	}
	return best
}

// Toward returns the index of the interface by which the kernel would reach an IP address. With no
// address, or no such interface, it returns that of the best. It sends nothing.
func Toward(interfaces []Interface, ip string) int {
	s := NewSurvey(interfaces)
	defer s.Close()
	if fd, err := unix.Socket(inet.Family(ip), unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0); err == nil {
		s.sockets = append(s.sockets, fd)
		if ip != "" && unix.Connect(fd, inet.Address(ip, 1)) == nil {
			if own, _ := inet.Local(fd); s.indexOf(own) >= 0 {
				return s.indexOf(own)
			}
		}
	}
	return s.Choose(nil)
}

// connect starts a connection to each address on the cards that is not also ours, and tells whose each is.
func (s *Survey) connect(cards []string) (polls []unix.PollFd, hostOf []int) {
	for host, card := range cards {
		for card != "" {
			end := 1 + int(card[0])
			ip, port := card[1:end], binary.BigEndian.Uint16([]byte(card[end:end+2]))
			if card = card[end+2:]; s.indexOf(ip) >= 0 {
				continue
			}
			fd := s.socket(ip)
			if err := unix.Connect(fd, inet.Address(ip, port)); err == nil || errors.Is(err, unix.EINPROGRESS) {
				polls, hostOf = append(polls, unix.PollFd{Fd: int32(fd), Events: unix.POLLOUT}), append(hostOf, host)
			}
		}
	}
	return polls, hostOf
}

// Close ends the survey. Other hosts must have made their choices.
func (s *Survey) Close() {
	for _, fd := range s.sockets {
		_ = unix.Close(fd) // nothing was sent
	}
}

func (s *Survey) indexOf(ip string) int {
	return slices.IndexFunc(s.interfaces, func(in Interface) bool { return in.IP == ip })
}

// socket returns one for an address's family. If there is none it returns -1, on which every call fails.
func (s *Survey) socket(ip string) int {
	fd, _ := unix.Socket(inet.Family(ip), unix.SOCK_STREAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	s.sockets = append(s.sockets, fd)
	return fd
}

func isTunnel(fd int, name string) bool {
	request, err := unix.NewIfreq(name)
	return err == nil && unix.IoctlIfreq(fd, unix.SIOCGIFFLAGS, request) == nil && request.Uint16()&unix.IFF_POINTOPOINT != 0
}
