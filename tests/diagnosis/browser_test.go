//go:build tools

// This test needs Chromium.

package diagnosis

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gompi/tests/harness"
)

// expectInBrowser opens a page with testdata/reader.js added, and compares what that has seen.
func expectInBrowser(t *testing.T, page, want string) {
	t.Helper()
	reader, err := os.ReadFile("testdata/reader.js")
	must(err)
	file := filepath.Join(t.TempDir(), "page.html")
	must(os.WriteFile(file, []byte(strings.Replace(page, "<body>", "<body><script>"+string(reader)+"</script>", 1)), 0o600))
	harness.Expect(t, 0, want, `chromium --headless --no-sandbox --disable-gpu --user-data-dir=. --window-size=1200,900 \
		--disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' --dump-dom "file://$1" 2>/dev/null | sed -n 's/^seen: //p'`, file)
}

func TestProfilePageInABrowser(t *testing.T) {
	for _, ranks := range []int{2, 256} {
		t.Run(fmt.Sprint(ranks, " ranks"), func(t *testing.T) {
			_, page := produce(t, fmt.Sprintf("mpiexec --profile -n %d stencil '<b>'", ranks), "gompi-profile.html")
			lines := []string{
				fmt.Sprintf("mpiexec -n %d stencil &lt;b&gt;", ranks),
				fmt.Sprintf(`%d ranks over .* waiting\.`, ranks),
				fmt.Sprintf(`%d bars; Rank %d: .* waiting\.`, ranks, ranks-1),
				`From rank 0 to rank 1: 78\.\d KiB in [12]0 messages\., painted`,
				`sites: .*MPI_Bcast on MPI_COMM_WORLD main \(stencil\.c:\d+\).*`,
				`waits: shown`,
				`0 hidden rows, no sideways scrolling, errors: none`,
			}
			expectInBrowser(t, page, strings.Join(lines, "\n"))
			if ranks == 2 { // the data of the first release end before these
				lines[4], lines[5] = "sites: hidden", "waits: hidden"
				expectInBrowser(t, regexp.MustCompile(`,"sites":.*}</script>`).ReplaceAllString(page, "}</script>"), strings.Join(lines, "\n"))
			}
		})
	}
}
