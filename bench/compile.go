package main

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed c
var sources embed.FS

// compile gives each library its programs. They are kept under a name that changes with the sources
// and the compiler's command, so that a short run need not wait for them.
func (b *bench) compile() error {
	files, err := fs.Glob(sources, "c/*")
	if err != nil {
		return err
	}
	sum := sha256.New()
	var worker []string
	for _, file := range files {
		text, err := sources.ReadFile(file)
		if err != nil {
			return err
		}
		if sum.Write(text); filepath.Ext(file) == ".c" && file != "c/empty.c" {
			worker = append(worker, file)
		}
	}
	if err := os.CopyFS(b.scratch, sources); err != nil {
		return err
	}
	for _, l := range b.libraries {
		key := sha256.Sum256(fmt.Append(sum.Sum(nil), l.compiler))
		if l.programs, err = filepath.Abs(filepath.Join(b.prefix, "bench", fmt.Sprintf("%x", key[:8]))); err != nil {
			return err
		}
		for program, files := range map[string][]string{"empty": {"c/empty.c"}, "worker": worker} {
			if err := b.compileOnce(l, filepath.Join(l.programs, program), files); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) compileOnce(l *library, program string, files []string) error {
	if _, err := os.Stat(program); err == nil {
		return nil
	}
	if err := os.MkdirAll(l.programs, 0o777); err != nil {
		return err
	}
	unfinished := fmt.Sprint(program, ".", os.Getpid())
	args := []string{"-O2", "-pthread", "-o", unfinished}
	for _, file := range files {
		args = append(args, filepath.Join(b.scratch, file))
	}
	if output, err := command(b.ctx, l.compiler, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("compiling with %s: %w\n%s", l.name, err, output)
	}
	return os.Rename(unfinished, program)
}
