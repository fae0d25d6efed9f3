package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"gompi/internal/goenv"
	"gompi/internal/tree"
)

func main() {
	goenv.Restore()
	name := filepath.Base(os.Args[0])
	if err := run(name, os.Args[1:]); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
		os.Exit(1)
	}
}

func run(name string, args []string) error {
	t, err := tree.Find()
	if err != nil {
		return err
	}
	lang := languageOf(name)
	words, show, err := wrapper{t, lang.compiler(os.Getenv), lang.fortran}.interpret(args)
	if err != nil {
		return err
	}
	if show {
		_, err := fmt.Println(quote(words))
		return err
	}
	file, err := exec.LookPath(words[0])
	if err != nil {
		return fmt.Errorf("cannot find the compiler %q; install it, or name another in %s", words[0], lang.variable)
	}
	// With CC=mpicc in a build, a careless GOMPI_CC=$CC would call this program for ever.
	if isThisProgram(file) {
		return fmt.Errorf("the compiler %q is this wrapper itself; name a real one in %s", words[0], lang.variable)
	}
	return syscall.Exec(file, words, os.Environ())
}

func isThisProgram(file string) bool {
	self, selfErr := os.Stat("/proc/self/exe")
	other, otherErr := os.Stat(file)
	return selfErr == nil && otherErr == nil && os.SameFile(self, other)
}
