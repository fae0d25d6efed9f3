package main

import (
	"os"

	"gompi/internal/goenv"
	"gompi/launch"
)

func main() {
	goenv.Restore()
	os.Exit(launch.Main(os.Args, os.Environ()))
}
