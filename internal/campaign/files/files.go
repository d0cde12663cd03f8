// Package files writes results so that nothing of the user's is lost.
package files

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/brakerisk/brakerisk/internal/campaign/journal"
	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/words"
)

// destination is where a path leads.
type destination struct {
	path   string      // with links followed
	old    os.FileInfo // nil for a new file
	stream bool        // it is to be added to, and not replaced
}

// follow refuses a folder or a read-only file, which a rename would replace all the same, and a journal.
func follow(path string) (destination, error) {
	d := destination{path: path}
	d.old, _ = os.Stat(path)
	for range 40 { // as the system does, give up on a circle of links
		// /dev/stdout and its like may lead to a log that the shell has opened.
		d.stream = strings.HasPrefix(d.path, "/dev/fd/") || strings.HasPrefix(d.path, "/proc/") || d.old != nil && !d.old.Mode().IsRegular()
		if d.stream {
			break
		}
		target, err := os.Readlink(d.path)
		if err != nil {
			break
		}
		if folder, err := filepath.EvalSymlinks(filepath.Dir(d.path)); err == nil && !filepath.IsAbs(target) {
			target = filepath.Join(folder, target)
		}
		d.path = target
	}
	switch {
	case d.old != nil && d.old.IsDir():
		return d, syscall.EISDIR
	case d.old != nil && !d.stream && d.old.Mode()&0o200 == 0:
		return d, words.New("it is read-only")
	case d.old != nil && !d.stream && journal.Is(path):
		return d, words.New("it is a study's journal")
	}
	return d, nil
}

// createBeside opens a new file in the same folder, which only its owner can read
// until it has the mode of the one that it replaces.
func (d destination) createBeside() (*os.File, error) {
	mode := os.FileMode(0o666)
	if d.old != nil {
		mode = 0o600
	}
	return os.OpenFile(filepath.Join(filepath.Dir(d.path), ".brakerisk-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
}

// CheckWritable finds out before the work whether its result can be written, if there is a path.
func CheckWritable(flag, path string) error {
	if path == "" {
		return nil
	}
	d, err := follow(path)
	if err == nil && !d.stream {
		err = d.probe()
	}
	if err != nil {
		return Unwritable(flag, path, err)
	}
	return nil
}

func (d destination) probe() error {
	if d.old != nil { // it may be another user's
		old, err := os.OpenFile(d.path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		old.Close()
	}
	probe, err := d.createBeside()
	if err != nil {
		return err
	}
	return cmp.Or(probe.Close(), os.Remove(probe.Name()))
}

// WriteWhole replaces a file in one step, so that it is whole or unchanged.
func WriteWhole(path, text string) error {
	d, err := follow(path)
	if err == nil && d.stream {
		err = d.add(text)
	} else if err == nil {
		err = d.replace(text)
	}
	if err != nil {
		return words.Failure{Message: words.New("cannot write {1}: {0}", path).Because(sheet.Cause(err))}
	}
	return nil
}

func (d destination) add(text string) error {
	for _, own := range []*os.File{os.Stdout, os.Stderr} { // these know where the shell left off
		if info, err := own.Stat(); err == nil && os.SameFile(info, d.old) {
			_, err := own.WriteString(text)
			return err
		}
	}
	file, err := os.OpenFile(d.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return cmp.Or(err, file.Close())
}

func (d destination) replace(text string) error {
	file, err := d.createBeside()
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if d.old != nil {
		file.Chmod(d.old.Mode().Perm()) // some file systems have no modes
	}
	_, err = file.WriteString(text)
	err = cmp.Or(err, file.Sync(), file.Close())
	if err != nil {
		return err
	}
	return os.Rename(file.Name(), d.path)
}

// Same also works for a file that does not exist yet.
func Same(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	if errFirst == nil && errSecond == nil {
		return os.SameFile(first, second) && first.Mode().IsRegular()
	}
	return fullName(a) == fullName(b)
}

// fullName follows the links to a file, and those to its folder.
func fullName(path string) string {
	d, _ := follow(path)
	folder, name := filepath.Split(d.path)
	real, err := filepath.EvalSymlinks(cmp.Or(folder, "."))
	if err == nil {
		folder = real
	}
	folder, _ = filepath.Abs(folder)
	return filepath.Join(folder, name)
}

// KeepApart keeps the file of a flag from being written over another.
func KeepApart(flag, path string, others ...string) error {
	for _, other := range others {
		if Same(path, other) {
			return words.New("--{1} would overwrite {2}; choose another file", flag, other)
		}
	}
	return nil
}

// Unwritable is the error for the file of a flag.
func Unwritable(flag, path string, err error) error {
	return words.New("--{1}: cannot write {2}: {0}", flag, path).Because(sheet.Cause(err))
}
