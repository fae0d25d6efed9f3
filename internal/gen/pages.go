package main

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"gompi/internal/gen/table"
	"gompi/internal/settings"
)

func (g *generator) exported(f *table.Function) bool { return f.Native || g.source.binding(f) != nil }

func (g *generator) functionsPage() {
	declared, exported := 0, 0
	for _, f := range g.Functions() {
		if f.In("standard") && !f.Extension() {
			declared += len(f.Forms())
			if g.exported(f) {
				exported += len(f.Forms())
			}
		}
	}
	page := g.create("docs/functions.md")
	page.line("# Functions\n")
	page.line("gompi exports %d of the %d functions of the MPI 5.0 standard ABI, each with its `PMPI_` twin.", exported, declared)
	page.line("A *hot* function takes the [direct door](doors.md). One marked *any time* may be called before")
	page.line("initialization and after finalization.")
	for _, chapter := range g.Chapters {
		if chapter.Functions[0].Hidden {
			continue
		}
		page.line("\n## %s\n\n| Function | Notes |\n| --- | --- |", chapter.Title)
		for _, f := range chapter.Functions {
			page.line("| `%s` | %s |", f.Name, g.notes(f))
		}
	}
	page.line("\n## Other names in the vendors' ABIs\n\n| Name | Is | ABIs |\n| --- | --- | --- |")
	for _, alias := range g.Aliases {
		meaning := "`" + alias.Function + "`"
		if alias.Function == table.Unsupported {
			meaning = "not supported: returns `MPI_ERR_UNSUPPORTED_OPERATION`"
		}
		page.line("| `%s` | %s | %s |", alias.Name, meaning, strings.Join(alias.ABIs, ", "))
	}
}

func (g *generator) notes(f *table.Function) string {
	if !g.exported(f) {
		return "**not exported**"
	}
	var notes []string
	note := func(applies bool, words string) {
		if applies {
			notes = append(notes, words)
		}
	}
	note(f.Large, "has a `_c` form")
	note(f.Hot, "hot")
	note(f.Anytime || f.Native, "any time")
	note(f.Only != nil, "only in the ABI of: "+strings.Join(f.Only, ", "))
	return strings.Join(notes, "; ")
}

func (g *generator) settingsPage() {
	page := g.create("docs/settings.md")
	page.line("# Settings\n")
	page.line("Each setting is an environment variable, read when MPI is initialized. A number may end in `K`,")
	page.line("`M` or `G`, for a power of 1024.\n")
	page.line("| Name | Default | Values | Meaning |\n| --- | --- | --- | --- |")
	for _, entry := range settings.Defaults().Entries() {
		page.line("| `%s` | %s | %s | %s |", entry.Name, cmp.Or(entry.Default, "none"), accepted(entry), entry.Help)
	}
}

func accepted(entry settings.Entry) string {
	switch entry.Value.(type) {
	case *bool:
		return "0, 1"
	case *int:
		if entry.Max == math.MaxInt {
			return fmt.Sprintf("%d or more", entry.Min)
		}
		return fmt.Sprintf("%d to %d", entry.Min, entry.Max)
	}
	return cmp.Or(strings.Join(entry.Choices, ", "), "text")
}
