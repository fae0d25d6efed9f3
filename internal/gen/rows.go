package main

import (
	"fmt"
	"slices"
	"strings"

	"gompi/internal/gen/table"
)

// rows writes each function's layout: where its frame has the arguments that go into a call.Record.
func (g *generator) rows() {
	file := g.create(bindingDir + "/rows_gen.go")
	file.line("package binding\n\nvar layouts = [len(functions)]layout{")
	for _, chapter := range g.Chapters {
		for _, f := range chapter.Functions {
			if g.source.binding(f) == nil {
				continue
			}
			fields := layoutOf(f)
			if chapter.Name == "file" || chapter.Name == "dynamic" {
				fields = append(fields, "seesOutside: true")
			}
			file.line("{%s}, // %s", strings.Join(fields, ", "), f.Name)
		}
	}
	file.line("}")
}

// recordedFamilies has the kinds of object whose leaks are reported. Info objects and error handlers
// are left out, as they may be freed after MPI_Finalize.
var recordedFamilies = map[string]string{"comm": "comm", "group": "group", "datatype": "datatype", "op": "op", "win": "window", "file": "file"}

// layoutFields names the field of a layout for a parameter's mode and kind.
var layoutFields = map[string]string{
	"comm": "comm", "win": "window", "file": "file", "op": "op", "root": "root", "dest": "dest", "source": "source", "target": "target",
	"request": "request", "anyrequest": "request", "ref request": "requests", "request[]": "requests", "ref request[]": "requests",
	"out request": "started", "ref status": "status", "ref message": "message", "out message": "probed",
	"group": "group", "assert": "assert", "locktype": "lock",
}

func layoutOf(f *table.Function) (fields []string) {
	set := func(field string, value any) {
		if !slices.ContainsFunc(fields, func(have string) bool { return strings.HasPrefix(have, field+":") }) {
			fields = append(fields, fmt.Sprint(field, ": ", value))
		}
	}
	has := func(kind string) bool {
		return slices.ContainsFunc(f.Params, func(p *table.Param) bool { return p.Kind.Name == kind })
	}
	for _, p := range f.Params {
		key, at := strings.TrimSpace(string(p.Mode)+" "+p.Kind.Name), p.Index+1
		if p.Array {
			key += "[]"
		}
		switch family, buffer := recordedFamilies[p.Kind.Name], bufferLayout(f, p); {
		case key == "dest" && f.Name == "MPI_Precv_init":
			set("source", at)
		case key == "ref status" && !has("source"):
		case layoutFields[key] != "":
			set(layoutFields[key], at)
			if p.Length != nil {
				set("length", p.Length.Index+1)
			}
		case family != "" && (p.Mode == table.Out || p.Mode == table.Free || key == "ref file"):
			set(map[bool]string{true: "made", false: "freed"}[p.Mode == table.Out], at)
			set("family", family+"Family")
		case buffer != "":
			set(map[bool]string{true: "send", false: "recv"}[p.Mode == table.In], buffer)
			if has("dest") && f.Name != "MPI_Precv_init" || p.Name == "buffer" { // MPI_Sendrecv_replace and MPI_Bcast
				set("send", buffer)
			}
		case p.Name == "partitions":
			set("length", at)
		case p.Name == "compare_addr" || p.Name == "base":
			set(strings.TrimSuffix(p.Name, "_addr"), at)
		}
	}
	return fields
}

// bufferLayout returns the layout of the buffer whose address is p, or "" if p is no such thing.
func bufferLayout(f *table.Function, p *table.Param) string {
	names := []string{"buf", "buffer", "sendbuf", "recvbuf", "inbuf", "outbuf", "inoutbuf", "origin_addr", "result_addr"}
	if !slices.Contains(names, p.Name) || p.Kind.Name == "elements" && strings.Contains(f.Name, "ack") { // the packed side has no datatype
		return ""
	}
	var count, displs int
	for _, q := range f.Params[p.Index+1:] {
		switch {
		case q.Kind.Name == "datatype" || q.Kind.Name == "committed":
			return fmt.Sprintf("bufferLayout{%d, %d, %d, %d, %t}", p.Index+1, count, displs, q.Index+1, q.Array)
		case q.Kind.Name == "count" || q.Kind.Name == "large":
			count = q.Index + 1
		case q.Array:
			displs = q.Index + 1
		}
	}
	return ""
}
