// Page writes the classroom page, as one file that needs no server, to the path
// that it is given.
package main

import (
	"compress/gzip"
	"log"
	"os"

	"github.com/brakerisk/brakerisk/internal/classroom/web"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: page FILE")
	}
	page, err := web.BuildFile(gzip.BestCompression)
	if err == nil {
		err = os.WriteFile(os.Args[1], []byte(page), 0o666)
	}
	if err != nil {
		log.Fatal(err)
	}
}
