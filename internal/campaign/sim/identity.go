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

// Names lists what in a command may be the name of a file: each stretch of a word from one
// separator to any later one, as in "--config=my car.xml" or sh -c 'python3 sim.py'.
func Names(command []string) (names []string) {
	const separators, longest = " \t\n=,;:@'\"<>|&()", 260 // the latter keeps the time for a long script in bounds
	for _, word := range command {
		names = append(names, word)
		word = strings.ReplaceAll(word, `\ `, " ")
		cuts := []int{-1}
		for at := range word {
			if strings.IndexByte(separators, word[at]) >= 0 {
				cuts = append(cuts, at)
			}
		}
		cuts = append(cuts, len(word))
		for i, from := range cuts {
			for k := i + 1; k < len(cuts) && cuts[k]-from <= longest; k++ {
				names = append(names, word[from+1:cuts[k]])
			}
		}
	}
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(names, func(name string) bool {
		again := seen[name]
		seen[name] = true
		return again
	})
}

// Identify reads the files that a command names.
func Identify(command []string) Identity {
	id := Identity{Command: command}
	for _, name := range Names(command) {
		sum := checksum(id.path(name))
		if sum != "" {
			id.Files = append(id.Files, File{name, sum})
		}
	}
	return id
}

// path looks the command's first word up on the PATH.
func (id Identity) path(name string) string {
	if name == id.Command[0] {
		name, _ = exec.LookPath(name)
	}
	return name
}

// Watcher reads a simulator's files again and again. It skips one whose size and time are as they were.
type Watcher map[string]watched

type watched struct {
	info   os.FileInfo
	sha256 string
}

// Now is the identity with the checksums that its watched files have now.
func (w Watcher) Now(id Identity) Identity {
	now := Identity{id.Command, slices.Clone(id.Files)}
	for i, file := range id.Files {
		if file.SHA256 == "" {
			continue
		}
		info, err := os.Stat(id.path(file.Name))
		was := w[file.Name]
		if err != nil || was.info == nil || !os.SameFile(was.info, info) || info.Size() != was.info.Size() || !info.ModTime().Equal(was.info.ModTime()) {
			w[file.Name] = watched{info, checksum(id.path(file.Name))}
		}
		now.Files[i].SHA256 = w[file.Name].sha256
	}
	return now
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
