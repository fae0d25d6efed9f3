package inet

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// Family returns AF_INET or AF_INET6.
func Family(ip string) int {
	if len(ip) == 4 {
		return unix.AF_INET
	}
	return unix.AF_INET6
}

// Address returns the socket address of a port.
func Address(ip string, port uint16) unix.Sockaddr {
	if len(ip) == 4 {
		return &unix.SockaddrInet4{Port: int(port), Addr: [4]byte([]byte(ip))}
	}
	return &unix.SockaddrInet6{Port: int(port), Addr: [16]byte([]byte(ip))}
}

// Local returns what a socket is bound to, or nothing if it is not an IP socket.
func Local(fd int) (ip string, port uint16) {
	address, _ := unix.Getsockname(fd)
	switch a := address.(type) {
	case *unix.SockaddrInet4:
		return string(a.Addr[:]), uint16(a.Port)
	case *unix.SockaddrInet6:
		return string(a.Addr[:]), uint16(a.Port)
	}
	return "", 0
}

// Any returns this host's first address that is valid beyond its link, or "" if it has none.
func Any() string {
	const scopeAt = 3 // in struct ifaddrmsg
	dump, _ := syscall.NetlinkRIB(unix.RTM_GETADDR, unix.AF_UNSPEC)
	messages, _ := syscall.ParseNetlinkMessage(dump)
	for _, m := range messages {
		attributes, _ := syscall.ParseNetlinkRouteAttr(&m)
		for _, a := range attributes {
			if a.Attr.Type == unix.IFA_ADDRESS && m.Data[scopeAt] == unix.RT_SCOPE_UNIVERSE {
				return string(a.Value)
			}
		}
	}
	return ""
}
