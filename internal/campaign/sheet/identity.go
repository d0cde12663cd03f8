package sheet

import (
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"strings"
)

// Identity lets a journal know its table or space again. Journals store it, so
// the way in which it is worked out must not change.
type Identity struct {
	File        string   `json:"table"`
	Rows        int      `json:"rows"`        // 0 for a space
	Fingerprint string   `json:"fingerprint"` // the SHA-256 of the file
	Columns     []Sketch `json:"columns,omitempty"`
}

// Sketch sums up a column, or an input of a space. A spreadsheet that saves
// fewer digits would change any hash, so numbers go into a sum, each row with a
// factor of its own. An edit or a change of order moves that further than rounding can.
type Sketch struct {
	Name  string  `json:"name,omitempty"`
	Text  string  `json:"text,omitempty"` // a checksum of all other cells, or an input's definition
	Sum   float64 `json:"sum,omitempty"`
	Slack float64 `json:"slack,omitempty"` // how far rounding could move Sum
	// Logs is the same of about the numbers' logarithms, among which a huge one hides no other.
	Logs *Sketch `json:"logs,omitempty"`
}

type sketches []struct {
	texts                         uint32
	sum, spread, logs, logsSpread float64
}

// add takes in a row, counted from 1, which the text holds already.
func (s sketches) add(row int, text *cellText, cells []string) {
	var factors rand.PCG
	factors.Seed(uint64(row), uint64(row))
	bits := factors.Uint64()
	factor := (1 + float64(bits>>12)/(1<<52)) * (1 - 2*float64(bits&1)) // ±1 to ±2
	for j := range s {
		cell := strings.TrimSpace(cells[j])
		value, number := text.number(row-1, j)
		if !number {
			value, number = parseNumber(cell)
			number = number && !zeroPadded(cell)
		}
		if number && math.Abs(value) <= Largest {
			s[j].sum += factor * value
			lost := lostInSaving(value)
			s[j].spread += lost * lost
			const unit = 1e-9 // below it, the logarithm gives way to the number
			s[j].logs += factor * math.Asinh(value/unit)
			s[j].logsSpread += lost*lost/(value*value+unit*unit) + unit*unit
			continue
		}
		if Missing(cell) {
			cell = ""
		} else if number {
			cell = fmt.Sprintf("%.5e", value)
		}
		s[j].texts = crc32.Update(s[j].texts, crc32.IEEETable, fmt.Appendf(nil, "%d:%s\x00", row, cell))
	}
}

// lostInSaving is the most that Excel takes off a number, by writing it in 11 characters.
func lostInSaving(x float64) float64 {
	switch size := math.Abs(x); {
	case size < 1e-4 || size >= 1e11:
		return 5e-6 * size
	case size == math.Trunc(size):
		return 1e-15 * size
	default:
		return 5e-10 * max(size, 1)
	}
}

func (s sketches) columns(header []string) (columns []Sketch) {
	for j, name := range header {
		if name != "" {
			columns = append(columns, Sketch{name, fmt.Sprintf("%08x", s[j].texts), s[j].sum, 6 * math.Sqrt(s[j].spread), &Sketch{Sum: s[j].logs, Slack: 6 * math.Sqrt(s[j].logsSpread)}})
		}
	}
	return columns
}

func (a *Sketch) differs(b *Sketch) bool {
	return a != nil && b != nil && (a.Text != b.Text || math.Abs(a.Sum-b.Sum) > max(a.Slack, b.Slack) || a.Logs.differs(b.Logs))
}

// Differences lists the columns that were changed, added or removed.
func (was Identity) Differences(now Identity) (names []string) {
	left := map[string][]Sketch{} // by name, which two may share
	for _, a := range was.Columns {
		left[a.Name] = append(left[a.Name], a)
	}
	for _, b := range now.Columns {
		namesakes := left[b.Name]
		if len(namesakes) == 0 || namesakes[0].differs(&b) {
			names = append(names, b.Name)
		}
		left[b.Name] = namesakes[min(1, len(namesakes)):]
	}
	for _, a := range was.Columns {
		if len(left[a.Name]) > 0 {
			names = append(names, a.Name)
		}
	}
	return names
}
