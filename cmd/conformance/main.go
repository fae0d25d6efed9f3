package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	passed, err := conform(ctx, os.Args[1:], os.Stdout)
	stop()
	switch {
	case errors.Is(err, flag.ErrHelp):
	case err != nil:
		fmt.Fprintln(os.Stderr, "conformance:", err)
		os.Exit(2)
	case !passed:
		os.Exit(1)
	}
}

// conform runs the programs that the arguments choose and reports whether all of them passed.
func conform(ctx context.Context, arguments []string, out io.Writer) (bool, error) {
	opts, err := parseOptions(arguments, out)
	if err != nil {
		return false, err
	}
	programs, err := findPrograms(opts)
	if err != nil {
		return false, err
	}
	cc, err := newCompiler(ctx, opts)
	if err != nil {
		return false, err
	}
	s := &suite{options: opts, compiler: cc, report: newReport(out, opts.verbose)}

	var workers sync.WaitGroup
	slots := make(chan struct{}, opts.jobs)
	for _, p := range programs {
		slots <- struct{}{}
		workers.Go(func() {
			s.test(ctx, p)
			<-slots
		})
	}
	workers.Wait()
	if ctx.Err() != nil {
		return false, errors.New("interrupted")
	}
	return s.report.summarize(), nil
}
