package journal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"strconv"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/campaign/sim"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/internal/words"
)

// version is that of the format in docs/formats.md. Every later version of the
// program must read it, and those before it.
const version = 5

// entry is one line of a journal. Exactly one field is set, or the simulator's Identity.
type entry struct {
	Study *Study          `json:"study,omitempty"`
	Table *sheet.Identity `json:"table,omitempty"`
	sim.Identity
	Reused     []resultEntry `json:"reused,omitempty"`
	Round      *roundEntry   `json:"round,omitempty"`
	Asked      []runEntry    `json:"asked,omitempty"`
	Result     *resultEntry  `json:"result,omitempty"`
	Correction *resultEntry  `json:"correction,omitempty"`
	Fault      *sim.Fault    `json:"fault,omitempty"`
	Differed   int           `json:"differed,omitempty"` // a run that gave another result when it was made again
	Mismatch   int           `json:"mismatch,omitempty"` // the same, with no new runs; a later check that passes clears it
	Ended      *Ending       `json:"ended,omitempty"`
}

// Ending is what a command that has come to its report adds, so that the journal alone can give that again.
type Ending struct {
	Lines     int           `json:"lines"` // before it, so that none can be lost unseen
	Flags     sheet.Record  `json:"flags"` // those that a study may change as it goes
	Stop      active.Reason `json:"stop"`
	Rechecked int           `json:"rechecked"`
	NoRecheck bool          `json:"no_recheck,omitempty"`
	sheet.Extent
}

// Study is a journal's first line.
type Study struct {
	Version int `json:"version"`
	sheet.Identity
	Inputs      []string   `json:"inputs"`
	Categorical []string   `json:"categorical,omitempty"`
	Weight      string     `json:"weight,omitempty"`
	Target      sheet.Kind `json:"target"`
	Of          string     `json:"of"`
	Versus      string     `json:"versus,omitempty"`
	Among       string     `json:"among,omitempty"`
	Outputs     []string   `json:"outputs"`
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

type roundEntry struct {
	Number    int             `json:"number"`
	Budget    int             `json:"budget"`
	Models    []string        `json:"models,omitempty"`
	Clues     []string        `json:"clues,omitempty"`
	Fit       float64         `json:"fit"`
	Fallback  search.Fallback `json:"fallback,omitempty"`
	Weight    float64         `json:"weight"`
	Growth    float64         `json:"growth,omitempty"`
	KeepPilot bool            `json:"keep_pilot,omitempty"`
	Distinct  bool            `json:"distinct,omitempty"`
	Base      []float64       `json:"base"`
	Deals     [][]float64     `json:"deals,omitempty"`
	Forecast  float64         `json:"forecast"`
	Bounds    *active.Reach   `json:"bounds,omitempty"`
	Fresh     active.Fresh    `json:"fresh,omitzero"`
	Reach     *float64        `json:"reach,omitempty"`    // only in version 1
	ReachUp   float64         `json:"reach_up,omitempty"` // these two only in version 2
	ReachDown float64         `json:"reach_down,omitempty"`
	Draws     []drawEntry     `json:"draws"`
}

type runEntry struct {
	Row    int       `json:"row"`              // a sim.Job's number
	Inputs []float64 `json:"inputs,omitempty"` // only on a space
}

type drawEntry struct {
	runEntry
	Mass      float64     `json:"mass"`
	Chance    float64     `json:"chance"`
	Predicted []float64   `json:"predicted,omitempty"`
	Scout     bool        `json:"scout,omitempty"`
	Bet       *active.Bet `json:"bet,omitempty"`
}

// resultEntry holds the scenario too, so that another study can use it without the table.
type resultEntry struct {
	Row      int          `json:"row"`
	Scenario sheet.Record `json:"scenario,omitempty"`
	Outputs  outputs      `json:"outputs"`
	// Hint marks a reused run of another simulator, which may only train the model.
	Hint bool `json:"hint,omitempty"`
	// Retried marks a reused run of which an attempt had failed.
	Retried bool `json:"retried,omitempty"`
	// Replaced holds the outputs of a reused run before each correction.
	Replaced []sheet.Record `json:"replaced,omitempty"`
	// Seed is the one that the simulator got for a reused run, if that is known.
	Seed *int `json:"seed,omitempty"`
}

// outputs are an object or, in version 1, a list in the order of Study.Outputs.
type outputs struct{ sheet.Record }

func (o *outputs) UnmarshalJSON(text []byte) error {
	var list []float64
	if json.Unmarshal(text, &list) != nil {
		return o.Record.UnmarshalJSON(text)
	}
	for _, value := range list {
		o.Record = append(o.Record, sheet.Field{Cell: sheet.NumberCell(value)})
	}
	return nil
}

// upgrade puts an entry that version 1 wrote into today's terms.
func (e entry) upgrade(study *Study) {
	if r := e.Round; r != nil && r.Reach != nil {
		r.ReachUp, r.ReachDown, r.Distinct = *r.Reach, *r.Reach, study.Method == "active"
	}
	if r := e.Result; r != nil && r.Scenario == nil && len(r.Outputs.Record) == len(study.Outputs) {
		for i, name := range study.Outputs {
			r.Outputs.Record[i].Name = name
		}
	}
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

// opening is how every journal starts.
const opening = `{"study":{"version":`

// decode reads all entries, and counts the bytes that hold them. A last line
// that is not intact is a write that was cut short.
func decode(path string, text []byte) (entries []entry, size int, err error) {
	for line := range bytes.Lines(text) {
		e, intact := decodeEntry(line)
		if !intact && !bytes.HasSuffix(line, []byte("\n")) {
			break
		}
		if !intact || (e.Study != nil) != (size == 0) {
			return nil, 0, damaged(path, len(entries)+1)
		}
		entries, size = append(entries, e), size+len(line)
		if entries[0].Study.Version > version {
			return nil, 0, words.New("{1} has format version {2}; it needs a newer brakerisk", path, strconv.Itoa(e.Study.Version))
		}
		e.upgrade(entries[0].Study)
	}
	return entries, size, nil
}

func damaged(path string, line int) error {
	return words.New("{1}, line {2}: the journal is damaged here, or a line before is missing; restore it from a copy, or cut it off before this line to redo the rest", path, strconv.Itoa(line))
}
