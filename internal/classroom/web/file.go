//go:build !js

package web

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// BuildFile compiles the program to WebAssembly, and returns the page that needs
// no server. It needs Go, and must run inside this module.
func BuildFile(compression int) (string, error) {
	folder, err := os.MkdirTemp("", "page")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "page.wasm")
	build := exec.Command("go", "build", "-tags", "page", "-trimpath", "-ldflags", "-s -w", "-o", path,
		"github.com/brakerisk/brakerisk/internal/classroom/web/wasm")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return "", err
	}
	loader, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return "", err
	}
	program, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	var packed bytes.Buffer
	packer, err := gzip.NewWriterLevel(&packed, compression)
	if err != nil {
		return "", err
	}
	packer.Write(program) // to memory, which cannot fail
	packer.Close()
	return Page(packed.Bytes(), string(loader)), nil
}
