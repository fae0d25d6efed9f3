package main

import (
	"os"

	"gompi/launch"
)

func main() { os.Exit(launch.Main(os.Args, os.Environ())) }
