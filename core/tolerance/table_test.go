package tolerance

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the manual's list")

func TestTheManualListsEveryHabit(t *testing.T) {
	const path, heading = "../../docs/tolerance.md", "| The program's habit | What it gets | ABIs |\n| --- | --- | --- |\n"
	names := map[ABIs]string{everywhere: "All", vendors: "MPICH, Open MPI", MPICH: "MPICH", OpenMPI: "Open MPI"}
	list := heading
	for _, h := range habits {
		list += fmt.Sprintf("| %s | %s | %s |\n", h.Use, h.Outcome, names[h.on])
	}
	list = regexp.MustCompile(`MPI_\w+`).ReplaceAllString(list, "`$0`")
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(string(page), heading)
	fresh := before + list + regexp.MustCompile(`^(\|.*\n)*`).ReplaceAllString(rest, "")
	if *update {
		err = os.WriteFile(path, []byte(fresh), 0o644)
	} else if fresh != string(page) {
		t.Error(`the list is out of date; run "go test ./core/tolerance -update"`)
	}
	if err != nil {
		t.Fatal(err)
	}
}
