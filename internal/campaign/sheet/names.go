package sheet

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/text/unicode/norm"

	"github.com/brakerisk/brakerisk/internal/words"
)

// The columns that brakerisk adds to the files that it writes.
const (
	RowColumn  = "brakerisk_row" // a table's row or a space's run, from 1
	SeedColumn = "brakerisk_seed"
)

// Own reports whether a column is one of those.
func Own(name string) bool {
	return len(name) >= len(RowColumn) && Find([]string{RowColumn, SeedColumn}, name) >= 0
}

// fold makes names equal that differ only in case, spacing, Unicode form or a final full stop.
func fold(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }) {
		return name // as most are, and this is asked for every cell of a batch
	}
	name = strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(norm.NFKC.String(name), "_", " ")), " "))
	return cmp.Or(strings.TrimRight(name, ".。"), name)
}

// Find is the place of a name, exactly as given or else folded, or −1.
func Find(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	name = fold(name)
	return slices.IndexFunc(names, func(other string) bool { return fold(other) == name })
}

// Finder is Find for many names, in time that does not grow with their number.
func Finder(names []string) func(name string) int {
	places := map[string]int{} // from 1
	for i, name := range slices.Backward(names) {
		places["="+name], places["~"+fold(name)] = i+1, i+1
	}
	return func(name string) int { return cmp.Or(places["="+name], places["~"+fold(name)]) - 1 }
}

// locate finds the columns with the given names.
func locate(file string, header []string, names ...string) ([]int, error) {
	var places []int
	for _, name := range names {
		j := Find(header, name)
		if j < 0 {
			return nil, words.New("{1} has no column {2}; it has: {3}", file, strconv.Quote(name), List(header))
		}
		if twin := Find(header[j+1:], name); twin >= 0 && (header[j] != name || header[j+1+twin] == name) {
			return nil, words.New("{1} has two columns named {2}, numbers {3} and {4}; rename one", file, strconv.Quote(name), strconv.Itoa(j+1), strconv.Itoa(j+twin+2))
		}
		places = append(places, j)
	}
	return places, nil
}

// List strings names together, as many as fit a message.
func List(names []string) string { return Shorten(strings.Join(names, ", "), 600) }

// Quote puts a user's text into a message.
func Quote(text string) string { return strconv.Quote(Shorten(text, 40)) }

// Shorten cuts a text after so many letters.
func Shorten(text string, most int) string {
	for at := range text {
		most--
		if most < 0 {
			return text[:at] + "…"
		}
	}
	return text
}

// Cause strips the operation and the path from an error of the system, and
// makes the usual ones translatable.
func Cause(err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return words.New("no such file or directory")
	case errors.Is(err, fs.ErrPermission):
		return words.New("permission denied")
	case errors.Is(err, syscall.EISDIR):
		return words.New("it is a folder")
	case errors.Is(err, syscall.ENOSPC):
		return words.New("no space left on device")
	}
	return cmp.Or(errors.Unwrap(err), err)
}

// Unreadable is the error for a file of the user's that cannot be read.
func Unreadable(name string, err error) error {
	return words.New("cannot read {1}: {0}", name).Because(Cause(err))
}
