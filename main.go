// Brakerisk teaches how to estimate a rare risk by simulation.
package main

import (
	"os"
	"runtime/debug"

	"github.com/brakerisk/brakerisk/internal/cli"
)

func main() {
	debug.SetGCPercent(400) // the built-in problems keep little, so collecting sooner would only take time
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
