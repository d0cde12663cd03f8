package sim

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// mostValue is the longest output that is kept: about what a spreadsheet's cell holds.
const mostValue = 32_000

// opening matches the start of what is meant as a JSON object.
var opening = regexp.MustCompile(`\{\s*["}]`)

// printed is what is meant as a JSON object, among all that a run wrote.
type printed struct {
	text       []byte
	startsLine bool
}

func objectsIn(text []byte) (objects []printed) {
	for at := 0; ; {
		place := opening.FindIndex(text[at:])
		if place == nil {
			return objects
		}
		start := at + place[0]
		var object json.RawMessage
		err := json.NewDecoder(bytes.NewReader(text[start:])).Decode(&object)
		syntax, broken := errors.AsType[*json.SyntaxError](err)
		switch {
		case broken:
			at = start + max(int(syntax.Offset)-1, 1)
			object = text[start:min(at+1, len(text))]
		case err != nil: // it was cut short
			at, object = len(text), text[start:]
		default:
			at = start + len(object)
		}
		before := bytes.TrimRight(text[:start], " \t")
		objects = append(objects, printed{object, len(before) == 0 || bytes.ContainsAny(before[len(before)-1:], "\r\n")})
	}
}

// lastObject finds the answer: the last object that starts a line. One inside a line is
// part of a log. If the answer is broken, or a later log gives a needed output another
// value, nothing stands in, since that may be a half-way result.
func lastObject(output []byte, needed []string) (outputs sheet.Record, err error) {
	decoded, _ := sheet.Decode(bytes.NewReader(output), "") // neither can fail on UTF-8 in memory
	text, _ := io.ReadAll(decoded)
	text = finiteJSON(bytes.ReplaceAll(text, []byte("\uFEFF"), nil))
	objects := objectsIn(text)
	last := len(objects) - 1
	for last >= 0 && !objects[last].startsLine {
		last--
	}
	if last < 0 {
		text = bytes.TrimSpace(text)
		return nil, words.New("no line of its output starts with a JSON object; its last line is {1}", sheet.Quote(string(text[bytes.LastIndexAny(text, "\r\n")+1:])))
	}
	answer := objects[last].text
	if json.Unmarshal(answer, &outputs) != nil {
		return nil, words.New("its last JSON object breaks off after {1}", sheet.Quote(string(bytes.ToValidUTF8(answer[max(0, len(answer)-36):], nil))))
	}
	for _, later := range objects[last+1:] {
		if contradicts(later.text, outputs, needed) {
			return nil, words.New("after its answer it printed {1} inside a line; print the final outputs on a line of their own, and logs to stderr", sheet.Quote(string(later.text)))
		}
	}
	for i, f := range outputs {
		if len(f.Text) > mostValue {
			outputs[i].Cell = sheet.Cell{Text: sheet.Shorten(f.Text, 100), Quoted: true}
		}
	}
	return outputs, nil
}

// contradicts takes a broken object to do so if it names a needed output.
func contradicts(object []byte, answer sheet.Record, needed []string) bool {
	var logged sheet.Record
	broken := json.Unmarshal(object, &logged) != nil
	return slices.ContainsFunc(needed, func(name string) bool {
		given, _ := answer.Get(name)
		other, found := logged.Get(name)
		return found && !Same(given, other, 0) || broken && bytes.Contains(object, []byte(`"`+name+`"`))
	})
}

// notFinite matches what Python, C, Go and R print for infinity, and then for no number.
var notFinite = regexp.MustCompile(`(?i)^(?:(\+?inf(?:inity)?|1\.#inf0*)\b|nan\(\w*\)|(?:nan?|1\.#(?:ind|qnan)0*)\b)`)

// finiteJSON rewrites those, outside of strings, since JSON lacks them.
func finiteJSON(text []byte) []byte {
	out, inString := make([]byte, 0, len(text)), false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"' || c == '\n':
			inString = c == '"' && !inString
		case inString && c == '\\' && i+1 < len(text):
			out, i = append(out, c), i+1
		case !inString && strings.IndexByte("iInN1+", c) >= 0 && valueMayStart(out):
			word := notFinite.FindSubmatch(text[i:min(i+16, len(text))])
			switch {
			case word == nil:
			case word[1] != nil:
				out, i = append(out, "1e999"...), i+len(word[0])-1
				continue
			default:
				out, i = append(bytes.TrimSuffix(out, []byte("-")), "null"...), i+len(word[0])-1
				continue
			}
		}
		out = append(out, text[i])
	}
	return out
}

func valueMayStart(before []byte) bool {
	before = bytes.TrimRight(before, "- \t\r\n")
	return len(before) > 0 && bytes.ContainsAny(before[len(before)-1:], ":,[")
}

// Shadowed refuses results that give another value to an input which the target reads.
func Shadowed(source *sheet.Source, run scenario.Run, results sheet.Record) error {
	for _, o := range source.Question.Outputs {
		input, _ := source.Scenario(run).Get(o.Column)
		output, given := results.Get(o.Column)
		if o.Known && given && !Same(input, output, 1) {
			return words.New("{1} is an input, but the simulator gives it the value {2} in place of {3}; give that output another name",
				sheet.Quote(o.Column), sheet.Quote(output.Text), sheet.Quote(input.Text))
		}
	}
	return nil
}
