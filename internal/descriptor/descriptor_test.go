package descriptor

import (
	"errors"
	"testing"

	"golang.org/x/sys/unix"
)

func open(t *testing.T) int {
	t.Helper()
	number, err := Open("/dev/null", unix.O_RDWR)
	if err != nil {
		t.Fatal(err)
	}
	return number
}

func TestANumberThatIsReusedIsLeftAlone(t *testing.T) {
	for name, take := range map[string]func(int){"by the program": func(int) {}, "by the library": func(n int) { Hold(n) }} {
		number := open(t)
		held := Hold(number)
		if held.Number() != number {
			t.Fatalf("descriptor %d is held as %d", number, held.Number())
		}
		if err := unix.Dup3(open(t), number, 0); err != nil { // even the file is the same
			t.Fatal(err)
		}
		take(number)
		if held.Number() != -1 || !errors.Is(held.Close(), unix.EBADF) || unix.Close(number) != nil {
			t.Errorf("a number that was reused %s still counts as held", name)
		}
	}
}

func TestAClosedStandardDescriptorStaysClosed(t *testing.T) {
	if err := unix.Close(unix.Stdin); err != nil {
		t.Fatal(err)
	}
	release := Reserve()
	if _, err := unix.Read(unix.Stdin, make([]byte, 1)); !errors.Is(err, unix.EBADF) {
		t.Errorf("reading a reserved descriptor gave %v", err)
	}
	release()
	if number := open(t); number <= unix.Stderr {
		t.Errorf("got descriptor %d", number)
	}
	if number, err := unix.Open("/dev/null", unix.O_RDONLY, 0); number != unix.Stdin {
		t.Errorf("the program got descriptor %d: %v", number, err)
	}
}
