package table

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Table is everything that api/ declares.
type Table struct {
	Chapters []*Chapter
	Sections []*Section
	Aliases  []Alias
	Classes  []*Class
}

// A Chapter is the functions of one topic.
type Chapter struct {
	Name      string // of its file
	Title     string
	Functions []*Function
}

// A Kind says what a parameter is in C, and what converts it in Go.
type Kind struct {
	Name      string
	C, LargeC string // the C type in the plain and in the _c form
	Go        string // the stem of its converters' names, or the variable that has them as methods
	Scope     bool   // errors are raised on this object
	Fallback  bool   // or on this one, in a function that has no Scope
	Nullable  bool   // a null pointer reaches the converter
}

// Load reads the tables in dir.
func Load(dir string) (*Table, error) {
	kinds, err := loadKinds(filepath.Join(dir, "kinds.txt"))
	if err != nil {
		return nil, err
	}
	t := new(Table)
	if t.Sections, err = loadConstants(filepath.Join(dir, "constants.txt")); err != nil {
		return nil, err
	}
	if t.Aliases, err = loadAliases(filepath.Join(dir, "aliases.txt")); err != nil {
		return nil, err
	}
	if t.Classes, err = loadClasses(filepath.Join(dir, "cxx.txt")); err != nil {
		return nil, err
	}
	files, err := os.ReadDir(filepath.Join(dir, "functions"))
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		chapter, err := loadChapter(filepath.Join(dir, "functions", file.Name()), kinds)
		if err != nil {
			return nil, err
		}
		t.Chapters = append(t.Chapters, chapter)
	}
	return t, nil
}

// Functions lists the functions of all chapters.
func (t *Table) Functions() (all []*Function) {
	for _, chapter := range t.Chapters {
		all = append(all, chapter.Functions...)
	}
	return all
}

func loadKinds(path string) (map[string]*Kind, error) {
	kinds := map[string]*Kind{}
	_, err := eachRow(path, func(row string) error {
		cells := strings.Fields(row)
		if len(cells) < 4 {
			return fmt.Errorf("a kind has at least four columns, not %d", len(cells))
		}
		kind := &Kind{
			Name: cells[0], C: cells[1], LargeC: cells[2], Go: cells[3],
			Scope:    slices.Contains(cells[4:], "scope"),
			Fallback: slices.Contains(cells[4:], "fallback"),
			Nullable: slices.Contains(cells[4:], "nullable"),
		}
		if kind.LargeC == "-" {
			kind.LargeC = kind.C
		}
		kinds[kind.Name] = kind
		return nil
	})
	return kinds, err
}

func loadChapter(path string, kinds map[string]*Kind) (chapter *Chapter, err error) {
	chapter = &Chapter{Name: strings.TrimSuffix(filepath.Base(path), ".txt")}
	chapter.Title, err = eachRow(path, func(row string) error {
		function, err := parseFunction(row, kinds)
		chapter.Functions = append(chapter.Functions, function)
		return err
	})
	return chapter, err
}

// eachRow calls parse for each line that is not blank or a comment, and returns the first comment.
func eachRow(path string, parse func(row string) error) (title string, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	for i, line := range strings.Split(string(text), "\n") {
		line = strings.TrimSpace(line)
		if comment, ok := strings.CutPrefix(line, "#"); ok {
			if title == "" {
				title = strings.TrimSpace(comment)
			}
		} else if line != "" {
			if err := parse(line); err != nil {
				return "", fmt.Errorf("%s:%d: %w", path, i+1, err)
			}
		}
	}
	return title, nil
}
