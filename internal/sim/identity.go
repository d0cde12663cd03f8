package sim

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Identity is what tells one simulator from another: its command, and the files that this names.
type Identity struct {
	Command []string `json:"command,omitempty"`
	Files   []File   `json:"files,omitempty"`
}

// File is one that a command names. It has no checksum if the simulator writes to it.
type File struct {
	Name   string `json:"name"`
	SHA256 string `json:"sha256"`
}

// Names lists what in a command may be the name of a file: each word, and its
// parts, as in --config=a.xml or sh -c 'python3 sim.py'.
func Names(command []string) (names []string) {
	for _, word := range command {
		parts := strings.FieldsFunc(word, func(letter rune) bool { return strings.ContainsRune(" \t\n=,;'\"<>|&()", letter) })
		for _, name := range append(parts, word) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// Identify reads the files that a command names. Its first word is looked up on the PATH.
func Identify(command []string) Identity {
	id := Identity{Command: command}
	for _, name := range Names(command) {
		path := name
		if name == command[0] {
			path, _ = exec.LookPath(name)
		}
		sum := checksum(path)
		if sum != "" {
			id.Files = append(id.Files, File{name, sum})
		}
	}
	return id
}

// checksum is empty unless the path is an ordinary file that can be read.
func checksum(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	if err != nil {
		return ""
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// Changed lists the files that are now different, or gone.
func (id Identity) Changed(now Identity) (names []string) {
	for _, file := range id.Files {
		if file.SHA256 != "" && !slices.Contains(now.Files, file) {
			names = append(names, file.Name)
		}
	}
	return names
}

// Is reports whether a simulator is still this one.
func (id Identity) Is(now Identity) bool {
	return slices.Equal(id.Command, now.Command) && id.Changed(now) == nil
}
