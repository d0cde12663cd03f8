package cli

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// cause strips the operation and the path from a file error.
func cause(err error) error { return cmp.Or(errors.Unwrap(err), err) }

// createBeside opens a new file in the folder of path.
func createBeside(path string, mode os.FileMode) (*os.File, error) {
	return os.OpenFile(filepath.Join(filepath.Dir(path), ".brakerisk-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
}

func checkWritable(flag, path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return unwritable(flag, path, errors.New("it is a folder"))
	} else if err == nil && !info.Mode().IsRegular() {
		return nil
	}
	probe, err := createBeside(path, 0o600)
	if err != nil {
		return unwritable(flag, path, err)
	}
	probe.Close()
	return os.Remove(probe.Name())
}

// writeWhole replaces a file in one step, so that it is whole or unchanged.
func writeWhole(path, text string) error {
	target, mode := path, os.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		if mode = info.Mode(); !mode.IsRegular() { // a device or a pipe
			return os.WriteFile(path, []byte(text), mode)
		}
		if target, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	file, err := createBeside(target, mode)
	if err == nil {
		defer os.Remove(file.Name())
		_, err = file.WriteString(text)
		if err = cmp.Or(err, file.Sync(), file.Close()); err == nil {
			err = os.Rename(file.Name(), target)
		}
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, cause(err))
	}
	return nil
}

// keepCopy copies name.ext to the first free name.kept-N.ext.
func keepCopy(path string) (string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	extension := filepath.Ext(path)
	for n := 1; ; n++ {
		kept := fmt.Sprintf("%s.kept-%d%s", strings.TrimSuffix(path, extension), n, extension)
		if _, err := os.Lstat(kept); err != nil {
			return kept, writeWhole(kept, string(content))
		}
	}
}

// sameFile also works for a file that does not exist yet.
func sameFile(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	if errFirst == nil && errSecond == nil {
		return os.SameFile(first, second)
	}
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	return a == b
}
