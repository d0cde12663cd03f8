// Package words turns messages and numbers into English or Chinese text.
package words

import (
	"cmp"
	"embed"
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/language"
)

// Message is an English template, with the values for its {1}, {2}, …
// It is also an error, for bad input that a user can put right.
type Message struct {
	Template string
	Values   []string
	Cause    error // stands for {0}
}

// New makes a message. The template must be a literal, so that a test can find
// it and check its translation.
func New(template string, values ...string) Message {
	return Message{Template: template, Values: values}
}

// Plain is a text that no language changes.
func Plain(text string) Message { return Message{Template: "{1}", Values: []string{text}} }

// Because gives the message its {0}. A cause that is a Message is translated with it.
func (m Message) Because(cause error) Message {
	m.Cause = cause
	return m
}

// If is the message where the condition holds, and else an empty one.
func (m Message) If(holds bool) Message {
	if holds {
		return m
	}
	return Message{}
}

func (m Message) Error() string { return English.Say(m) }

// Language is a BCP 47 tag.
type Language string

// The languages.
const (
	English Language = "en"
	Chinese Language = "zh"
)

// Languages lists them, the default first.
var Languages = []Language{English, Chinese}

var matcher = language.NewMatcher([]language.Tag{language.English, language.SimplifiedChinese, language.TraditionalChinese})

// Match picks the language for a list of wishes: locales such as zh_CN.UTF-8,
// parted by colons, or a browser's Accept-Language.
func Match(wishes string) (l Language, found bool) {
	var tags []language.Tag
	for _, wish := range strings.FieldsFunc(wishes, func(letter rune) bool { return letter == ':' || letter == ',' }) {
		if !strings.Contains(wish, ";") {
			wish, _, _ = strings.Cut(strings.Replace(wish, "@", ".", 1), ".")
		}
		parsed, _, _ := language.ParseAcceptLanguage(wish) // one at a time, as a bad one would void them all
		tags = append(tags, parsed...)
	}
	_, index, confidence := matcher.Match(tags...)
	return Languages[min(index, 1)], confidence != language.No
}

// CheckLanguage refuses a wish that no language matches.
func CheckLanguage(wish string) error {
	_, found := Match(wish)
	if !found {
		return New("--{1} must be one of {2}; got {3}", "lang", "en, zh", strconv.Quote(wish))
	}
	return nil
}

// Say puts a message into the language.
func (l Language) Say(m Message) string {
	template := m.Template
	if l == Chinese {
		template = cmp.Or(chinese()[template], template)
	}
	var pairs []string
	if m.Cause != nil {
		pairs = []string{"{0}", l.Explain(m.Cause)}
	}
	for i, value := range m.Values {
		pairs = append(pairs, "{"+strconv.Itoa(i+1)+"}", value)
	}
	return strings.NewReplacer(pairs...).Replace(template)
}

// Explain puts an error into the language, if it is a Message.
func (l Language) Explain(err error) string {
	if m, ok := errors.AsType[Message](err); ok {
		return l.Say(m)
	}
	return err.Error()
}

// T translates a literal template and fills it in.
func (l Language) T(template string, values ...string) string { return l.Say(New(template, values...)) }

// Join strings sentences together, and leaves out the empty ones. Chinese needs no space between them.
func (l Language) Join(sentences ...string) string {
	sentences = slices.DeleteFunc(slices.Clone(sentences), func(s string) bool { return s == "" })
	if l == Chinese {
		return strings.Join(sentences, "")
	}
	return strings.Join(sentences, " ")
}

// List strings the items of a list together.
func (l Language) List(items []string) string {
	if l == Chinese {
		return strings.Join(items, "、")
	}
	return strings.Join(items, ", ")
}

// catalogue has entries of two lines, English and Chinese, and blank lines between.
//
//go:embed zh/*.txt
var catalogue embed.FS

var chinese = sync.OnceValue(func() map[string]string {
	translations := map[string]string{}
	files, _ := fs.Glob(catalogue, "zh/*.txt") // embedded, so neither call can fail
	for _, file := range files {
		text, _ := catalogue.ReadFile(file)
		for entry := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
			english, translated, _ := strings.Cut(entry, "\n")
			translations[english] = translated
		}
	}
	return translations
})

// Failure is work that could not finish, through no fault of the input. Unlike
// a plain Message it does not stand for bad usage.
type Failure struct{ Message }

// When is the text if the condition holds, and else empty.
func When(holds bool, text string) string { return Either(holds, text, "") }

// Either is a if the condition holds, and else b.
func Either(holds bool, a, b string) string {
	if holds {
		return a
	}
	return b
}
