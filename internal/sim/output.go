package sim

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/brakerisk/brakerisk/internal/sheet"
	"github.com/brakerisk/brakerisk/internal/words"
)

// mostValue is the longest output that is kept: about what a spreadsheet's cell holds.
const mostValue = 32_000

// opening matches the start of what is meant as a JSON object.
var opening = regexp.MustCompile(`\{\s*["}]`)

// lastObject finds the results among all that a run printed. An object that starts
// a line goes before one inside a line, which is likelier part of a log. If the
// last one is broken no earlier one stands in, since that may be a half-way result.
func lastObject(printed []byte) (sheet.Record, error) {
	decoded, _ := sheet.Decode(bytes.NewReader(printed), "") // neither can fail on UTF-8 in memory
	text, _ := io.ReadAll(decoded)
	text = finiteJSON(bytes.ReplaceAll(text, []byte("\uFEFF"), nil))
	var last json.RawMessage
	var broken, startsLine bool
	for at := 0; ; {
		place := opening.FindIndex(text[at:])
		if place == nil {
			break
		}
		start := at + place[0]
		var object json.RawMessage
		err := json.NewDecoder(bytes.NewReader(text[start:])).Decode(&object)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			at = start + max(int(syntax.Offset)-1, 1)
			object = text[start:min(at+1, len(text))]
		} else if at = start + len(object); err != nil { // it was cut short
			at, object = len(text), text[start:]
		}
		before := bytes.TrimRight(text[:start], " \t")
		if first := len(before) == 0 || bytes.ContainsAny(before[len(before)-1:], "\r\n"); first || !startsLine {
			last, broken, startsLine = object, err != nil, first
		}
	}
	var outputs sheet.Record
	if last == nil {
		text = bytes.TrimSpace(text)
		return nil, words.New("it printed no JSON object; its last line is {1}", sheet.Quote(string(text[bytes.LastIndexAny(text, "\r\n")+1:])))
	} else if broken || json.Unmarshal(last, &outputs) != nil {
		return nil, words.New("its last JSON object breaks off after {1}", sheet.Quote(string(bytes.ToValidUTF8(last[max(0, len(last)-36):], nil))))
	}
	for i, f := range outputs {
		if len(f.Text) > mostValue {
			outputs[i].Cell = sheet.Cell{Text: sheet.Shorten(f.Text, 100), Quoted: true}
		}
	}
	return outputs, nil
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
