package words

import (
	"regexp"
	"slices"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\pL\pN_./:=,%+-]+$`)

// ForShell quotes a word, if a POSIX shell would not read it back unchanged.
func ForShell(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// IsSlipOf reports whether two names are equal once at most one letter is taken from each.
func IsSlipOf(name, typed string) bool {
	shortened := func(word string) []string {
		all := []string{word}
		for i := range len(word) {
			all = append(all, word[:i]+word[i+1:])
		}
		return all
	}
	if len(typed) > len(name)+1 {
		return false
	}
	return slices.ContainsFunc(shortened(name), func(word string) bool { return slices.Contains(shortened(typed), word) })
}
