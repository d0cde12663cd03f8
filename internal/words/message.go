// Package words turns messages and numbers into English or Chinese text.
package words

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
)

// Message is an English template, with the values for its {1}, {2}, …
// It is also an error, for bad input that a user can put right.
type Message struct {
	Template string
	Values   []string
}

// New makes a message. The template must be a literal, so that a test can find
// it and check its translation.
func New(template string, values ...string) Message { return Message{template, values} }

func (m Message) Error() string { return English.Say(m) }

// MarshalText gives the English text: JSON does not change with the language.
func (m Message) MarshalText() ([]byte, error) { return []byte(English.Say(m)), nil }

// Language is a BCP 47 tag.
type Language string

// The languages.
const (
	English Language = "en"
	Chinese Language = "zh"
)

// Languages lists their tags.
var Languages = []string{string(English), string(Chinese)}

// Say puts a message into the language.
func (l Language) Say(m Message) string {
	template := m.Template
	if translated, ok := chinese()[template]; ok && l == Chinese {
		template = translated
	}
	var pairs []string
	for i, value := range m.Values {
		pairs = append(pairs, "{"+strconv.Itoa(i+1)+"}", value)
	}
	return strings.NewReplacer(pairs...).Replace(template)
}

// T translates a literal template and fills it in.
func (l Language) T(template string, values ...string) string {
	return l.Say(Message{template, values})
}

// Join strings sentences together. Chinese needs no space between them.
func (l Language) Join(sentences ...string) string {
	if l == Chinese {
		return strings.Join(sentences, "")
	}
	return strings.Join(sentences, " ")
}

// catalogue has entries of two lines, English and Chinese, and blank lines between.
//
//go:embed zh.txt
var catalogue string

var chinese = sync.OnceValue(func() map[string]string {
	translations := map[string]string{}
	for entry := range strings.SplitSeq(strings.TrimSpace(catalogue), "\n\n") {
		english, translated, _ := strings.Cut(entry, "\n")
		translations[english] = translated
	}
	return translations
})
