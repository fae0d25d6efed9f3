package launch

import (
	"errors"
	"fmt"

	"gompi/launch/stdio"
	"gompi/shmem/topology"
)

// streamFlags say where the ranks' standard input, output and error lead.
func streamFlags() []flag {
	file := func(stream int) func(*parser, string) error {
		return func(p *parser, v string) (err error) {
			if v == "" {
				return errors.New("the path is empty")
			}
			p.streams.Files[stream], err = stdio.ParsePattern(v)
			return err
		}
	}
	return []flag{
		{"--stdin -s", "RANKS", "give standard input to these ranks, to all or to none (default: 0)",
			func(p *parser, v string) error { return p.streams.SetReaders(v) }},
		{"--tag-output -prepend-rank -l", "", "start each line of output with its rank",
			func(p *parser, _ string) error { p.streams.Tag = stdio.RankTag; return nil }},
		{"-prepend-pattern", "PATTERN", "start each line with PATTERN, in which %r is the rank and %h the host",
			func(p *parser, v string) (err error) { p.streams.Tag, err = stdio.ParsePattern(v); return err }},
		{"--timestamp-output -prepend-timestamp", "", "start each line with the time",
			func(p *parser, _ string) error { p.streams.Timestamp = true; return nil }},
		{"--merge-stderr-to-stdout", "", "send each rank's standard error where its standard output goes",
			func(p *parser, _ string) error { p.streams.Merge = true; return nil }},
		{"-outfile-pattern -outfile", "PATTERN", "write standard output to the files that PATTERN names", file(0)},
		{"-errfile-pattern -errfile", "PATTERN", "the same for standard error", file(1)},
		{"--output-filename --output-directory", "DIR", "also write each rank's output under DIR/1/rank.N/",
			func(p *parser, v string) error { return p.streams.SetDirectory(v) }},
		{"--output", "LIST", "any of tag, rank, timestamp, merge, dir=DIR and file=NAME",
			func(p *parser, v string) error { return p.streams.SetOutput(v) }},
		{"-output-from", "RANKS", "drop the output of all other ranks", func(p *parser, v string) error {
			if p.streams.Writers, _ = topology.ParseSet(v); p.streams.Writers == nil {
				return fmt.Errorf("%q is not a rank, or a list of ranks such as 0-3,8", v)
			}
			return nil
		}},
	}
}
