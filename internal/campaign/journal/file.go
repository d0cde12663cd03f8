package journal

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/words"
)

// file is a journal on disk. It keeps a copy of its text, in case the file is
// deleted or replaced while a study runs.
type file struct {
	path    string
	handle  *os.File
	text    []byte // the intact lines
	size    int    // on disk, which at first may include a torn line
	tell    func(words.Message)
	failure error // after a failed write, nothing more may be written
	moved   error // the text has been saved elsewhere, and the study must end
}

// Beside is the default place of the journal of a table or a space.
func Beside(path string) string {
	return strings.TrimSuffix(path, filepath.Ext(path)) + ".journal.jsonl"
}

// Is reports whether a file starts as a journal does, be it damaged or not.
func Is(path string) bool {
	handle, err := os.Open(path)
	if err != nil {
		return false
	}
	defer handle.Close()
	start, _ := io.ReadAll(io.LimitReader(handle, int64(len(opening))))
	return string(start) == opening
}

// Peek reads the first line of a journal, and reports false for any other file.
func Peek(path string) (Study, bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return Study{}, false
	}
	handle, err := os.Open(path)
	if err != nil {
		return Study{}, false
	}
	defer handle.Close()
	line, _ := bufio.NewReader(io.LimitReader(handle, 1<<24)).ReadBytes('\n')
	if e, intact := decodeEntry(line); intact && e.Study != nil {
		return *e.Study, true
	}
	return Study{}, false
}

// openFile locks a journal and reads it. It writes nothing.
func openFile(path string, tell func(words.Message)) (*file, []entry, error) {
	handle, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, nil, words.New("cannot open the journal {1}: {0}; choose another place with --journal", path).Because(sheet.Cause(err))
	}
	f := &file{path: path, handle: handle, tell: tell}
	entries, err := f.load(lock(handle))
	if err != nil {
		handle.Close()
	}
	return f, entries, err
}

func (f *file) load(lockError error) ([]entry, error) {
	if info, err := f.handle.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, words.New("--journal must name an ordinary file; got {1}", f.path)
	}
	if errors.Is(lockError, errTaken) {
		return nil, words.New("another brakerisk is using {1}; wait until it ends, or choose another --journal", f.path)
	} else if lockError != nil {
		f.tell(words.New("{1} cannot be locked on this file system ({0}), so take care not to run this study twice at once", f.path).Because(lockError))
	}
	start := make([]byte, len(opening))
	if n, _ := f.handle.ReadAt(start, 0); !strings.HasPrefix(opening, string(start[:n])) {
		return nil, words.New("{1}, line 1: this is no brakerisk journal, or it is damaged; choose another file with --journal", f.path)
	}
	text, err := io.ReadAll(f.handle)
	if err != nil {
		return nil, sheet.Unreadable(f.path, err)
	}
	entries, intact, err := decode(f.path, text)
	f.text, f.size = text[:intact], len(text)
	return entries, err
}

// append writes entries, and waits until they are on disk. It first mends a torn last line.
func (f *file) append(entries ...entry) error {
	if f.failure != nil {
		return f.failure
	}
	start := len(f.text)
	if start > 0 && !bytes.HasSuffix(f.text, []byte("\n")) {
		f.text = append(f.text, '\n')
	}
	for _, e := range entries {
		line, err := e.encode()
		if err != nil {
			f.text = f.text[:start]
			return err
		}
		f.text = append(f.text, line...)
	}
	var err error
	if f.inPlace() {
		err = f.write(start)
	} else {
		err = f.rescue()
	}
	if err != nil {
		f.failure = words.Failure{Message: words.New("cannot write the journal {1} ({0}); what it holds is safe: put that right, and run the same command again", f.path).Because(sheet.Cause(err))}
	}
	return cmp.Or(f.failure, f.moved)
}

// write puts the text from the given place onto the disk.
func (f *file) write(start int) error {
	if f.size > start {
		if err := f.handle.Truncate(int64(start)); err != nil {
			return err
		}
	}
	_, err := f.handle.WriteAt(f.text[start:], int64(start))
	f.size = len(f.text)
	if start == 0 { // a new file's name is on disk only once its folder is
		if folder, err := os.Open(filepath.Dir(f.path)); err == nil {
			defer folder.Close()
			defer folder.Sync() // not every system can
		}
	}
	return cmp.Or(err, f.handle.Sync())
}

// inPlace reports whether the path still leads to the file as it was left.
func (f *file) inPlace() bool {
	named, errNamed := os.Stat(f.path)
	held, errHeld := f.handle.Stat()
	return errNamed == nil && errHeld == nil && os.SameFile(named, held) && held.Size() == int64(f.size)
}

// rescue writes the whole text anew: in its old place if that is free, else
// beside it, else in the folder for temporary files.
func (f *file) rescue() error {
	stem := strings.TrimSuffix(f.path, ".jsonl")
	path, handle, err := createFree(f.path, stem)
	if err != nil {
		stem = filepath.Join(os.TempDir(), filepath.Base(stem))
		path, handle, err = createFree(stem+".jsonl", stem)
		if err != nil {
			return err
		}
	}
	lock(handle) // nobody else knows of it yet
	f.handle.Close()
	old := f.path
	f.path, f.handle, f.size = path, handle, 0
	if err := f.write(0); err != nil {
		return err
	}
	if path == old {
		f.tell(words.New("{1} vanished while the study ran; it has been written again, with every result", path))
	} else {
		f.moved = words.Failure{Message: words.New("{1} was replaced or changed while the study ran. Every result is saved in {2}; go on with --journal {2}", old, words.ForShell(path))}
	}
	return nil
}

func createFree(path, stem string) (string, *os.File, error) {
	for n := 1; ; n++ {
		handle, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
		if !errors.Is(err, fs.ErrExist) {
			return path, handle, err
		}
		path = fmt.Sprintf("%s.saved-%d.jsonl", stem, n)
	}
}
