package dataset

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/words"
)

// journalVersion is that of the format in docs/journal.md. Every later version
// of the program must read it.
const journalVersion = 1

// entry is one line of a journal. Exactly one field is set.
type entry struct {
	Study   *studyEntry  `json:"study,omitempty"`
	Command []string     `json:"command,omitempty"`
	Round   *roundEntry  `json:"round,omitempty"`
	Result  *resultEntry `json:"result,omitempty"`
}

type studyEntry struct {
	Version     int      `json:"version"`
	Table       string   `json:"table"`
	Rows        int      `json:"rows"`
	Fingerprint string   `json:"fingerprint"`
	Inputs      []string `json:"inputs"`
	Categorical []string `json:"categorical,omitempty"`
	Weight      string   `json:"weight,omitempty"`
	Target      Kind     `json:"target"`
	Of          string   `json:"of"`
	Among       string   `json:"among,omitempty"`
	Outputs     []string `json:"outputs"`
	Sampling
}

// Sampling is the settings that a study keeps from start to end.
type Sampling struct {
	Method  string  `json:"method"`
	Model   string  `json:"model"`
	Pilot   int     `json:"pilot"`
	Batch   int     `json:"batch"`
	Explore float64 `json:"explore"`
	Inflate float64 `json:"inflate"`
	Seed    uint64  `json:"seed"`
}

// flags lists what must agree for a study to go on, as the user would type it.
func (s studyEntry) flags() []string {
	flag := func(name, value string) string {
		if value == "" {
			return "no --" + name
		}
		return "--" + name + " " + value
	}
	size := func(n int) string { return strings.TrimPrefix(fmt.Sprint(n), "0") }
	return []string{
		flag("inputs", strings.Join(s.Inputs, ",")), flag("categorical", strings.Join(s.Categorical, ",")),
		flag("weight", s.Weight), flag(string(s.Target), s.Of), flag("among", s.Among),
		flag("methods", s.Method), flag("model", s.Model), flag("pilot", size(s.Pilot)), flag("batch", size(s.Batch)),
		flag("explore", words.Exact(s.Explore)), flag("inflate", words.Exact(s.Inflate)), flag("seed", fmt.Sprint(s.Seed)),
	}
}

type roundEntry struct {
	Number   int             `json:"number"`
	Budget   int             `json:"budget"`
	Models   []string        `json:"models,omitempty"`
	Fit      float64         `json:"fit"`
	Fallback active.Fallback `json:"fallback,omitempty"`
	Weight   float64         `json:"weight"`
	Base     []float64       `json:"base"`
	Forecast float64         `json:"forecast"`
	Reach    float64         `json:"reach"`
	Draws    []drawEntry     `json:"draws"`
}

type drawEntry struct {
	Row       int       `json:"row"` // from 1
	Mass      float64   `json:"mass"`
	Chance    float64   `json:"chance"`
	Predicted []float64 `json:"predicted,omitempty"`
}

type resultEntry struct {
	Row     int       `json:"row"`
	Outputs []float64 `json:"outputs"`
}

func newRoundEntry(number, budget int, p active.Plan) *roundEntry {
	r := &roundEntry{number, budget, p.Models, p.Fit, p.Fallback, p.Weight, p.Base, p.Forecast, p.Reach, nil}
	for _, d := range p.Draws {
		r.Draws = append(r.Draws, drawEntry{d.Unit + 1, d.Mass, d.Chance, d.Predicted})
	}
	return r
}

// plan reports false for a round that does not fit the table.
func (r roundEntry) plan(t *Table) (active.Plan, bool) {
	p := active.Plan{Base: r.Base, Weight: r.Weight, Forecast: r.Forecast, Reach: r.Reach, Models: r.Models, Fit: r.Fit, Fallback: r.Fallback}
	size := t.Question.Target().Size()
	for _, d := range r.Draws {
		if d.Row < 1 || d.Row > len(t.Weights) || d.Chance <= 0 || d.Predicted != nil && len(d.Predicted) != size {
			return p, false
		}
		draw := active.Draw{Unit: d.Row - 1, Mass: d.Mass, Chance: d.Chance, Predicted: d.Predicted}
		for _, input := range t.Inputs {
			draw.Point = append(draw.Point, input.Values[draw.Unit])
		}
		p.Draws = append(p.Draws, draw)
	}
	return p, len(r.Base) == size && len(r.Draws) > 0 && r.Weight > 0
}

// sealed closes an open JSON object with the CRC-32 of its text so far.
func sealed(open []byte) []byte {
	return fmt.Appendf(bytes.Clone(open), `,"crc":"%08x"}`, crc32.ChecksumIEEE(open))
}

func (e entry) encode() ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(e); err != nil {
		return nil, err
	}
	return append(sealed(bytes.TrimSuffix(line.Bytes(), []byte("}\n"))), '\n'), nil
}

func decodeEntry(line []byte) (e entry, intact bool) {
	line = bytes.TrimRight(line, "\r\n")
	open := line[:max(0, len(line)-len(sealed(nil)))]
	intact = bytes.Equal(line, sealed(open)) && json.Unmarshal(line, &e) == nil
	return e, intact
}
