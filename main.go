// Brakerisk teaches how to estimate a rare risk by simulation.
package main

import (
	"os"

	"github.com/brakerisk/brakerisk/internal/cli"
)

func main() { os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
