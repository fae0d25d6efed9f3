package goenv

import (
	"os"
	"strings"
)

// Restore must come first in main.
func Restore() {
	for _, variable := range os.Environ() {
		hidden, value, _ := strings.Cut(variable, "=")
		if name, found := strings.CutPrefix(hidden, "GOMPI_HIDDEN_"); found {
			_, _ = os.Unsetenv(hidden), os.Setenv(name, value) // both names have been in the environment
		}
	}
}
