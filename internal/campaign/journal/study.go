package journal

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/words"
)

func newStudy(source *sheet.Source, sampling Sampling) Study {
	q := source.Question
	inputs := q.Inputs
	if source.Space != nil {
		inputs = []string{}
		for _, j := range source.Learned {
			inputs = append(inputs, q.Inputs[j])
		}
	}
	return Study{version, source.Identity, inputs, q.Categorical, q.Weight, q.Kind, q.Of, q.Versus, q.Among, q.Simulated(), sampling}
}

type flag struct{ name, value string }

// flags lists what must agree for a study to go on, as the user would type it.
func (s Study) flags() []flag {
	return append([]flag{
		{"inputs", strings.Join(s.Inputs, ",")}, {"categorical", strings.Join(s.Categorical, ",")},
		{"weight", s.Weight}, {string(s.Target), s.Of}, {"versus", s.Versus}, {"among", s.Among},
	}, s.Sampling.flags()...)
}

func (s Sampling) flags() []flag {
	size := func(n int) string { return strings.TrimPrefix(fmt.Sprint(n), "0") }
	return []flag{
		{"methods", s.Method}, {"model", s.Model}, {"pilot", size(s.Pilot)}, {"batch", size(s.Batch)},
		{"explore", words.Exact(s.Explore)}, {"inflate", words.Exact(s.Inflate)}, {"seed", fmt.Sprint(s.Seed)},
	}
}

func (f flag) String() string { return "--" + f.name + " " + f.value }

// sameSettings names the first difference from the study that was stored.
func (s Study) sameSettings(path string, stored Study) error {
	for i, was := range stored.flags() {
		var difference words.Message
		switch now := s.flags()[i]; {
		case was == now:
			continue
		case was.value == "":
			difference = words.New("{1} was started with no --{2}, but this run has {3}", path, was.name, now.String())
		case now.value == "":
			difference = words.New("{1} was started with {2}, but this run has no --{3}", path, was.String(), now.name)
		default:
			difference = words.New("{1} was started with {2}, but this run has {3}", path, was.String(), now.String())
		}
		return anew(difference, path)
	}
	return nil
}

func anew(difference words.Message, path string) error {
	return words.New("{0}. Undo that, or start a new study that keeps the runs so far: --journal NEW.jsonl --reuse {1}", words.ForShell(path)).Because(difference)
}

// sameSource reports whether the table or space is the one that was stored, but for how it is saved.
func (j *Journal) sameSource(was sheet.Identity) bool {
	if was.Columns == nil {
		return was.Fingerprint == j.Source.FingerprintV1()
	}
	return was.Rows == j.Source.Identity.Rows && was.Differences(j.Source.Identity) == nil
}

// check refuses the journal of another study.
func (j *Journal) check(entries []entry) error {
	was, now, q := identity(entries), j.Source.Identity, j.Source.Question
	path, name, differing := j.Path(), j.Source.Name, was.Differences(now)
	// Other --inputs can make the same table look different, so the settings come first.
	if err := j.Study.sameSettings(path, *entries[0].Study); err != nil && was.Rows == now.Rows {
		return err
	}
	used := slices.DeleteFunc(slices.Clone(differing), func(name string) bool { return sheet.Find(append(slices.Clip(q.Inputs), q.Weight), name) < 0 })
	switch {
	case (was.Rows == 0) != (now.Rows == 0):
		return words.New("{1} belongs to {2}, not to {3}; choose another --journal", path, was.File, name)
	case was.Rows != now.Rows:
		return anew(words.New("{1} belongs to another table: {2} had {3} rows, and {4} has {5}", path, was.File, words.Count(was.Rows), name, words.Count(now.Rows)), path)
	case j.sameSource(was):
	case now.Rows == 0:
		return anew(words.New("{1} belongs to another space: {2} now differs in {3}", path, name, sheet.List(differing)), path)
	case was.Columns == nil && !(j.TableChanged && j.sameMasses(entries)):
		return words.New("{1} belongs to another table, or {2} has changed; a journal of version 1 cannot tell where. If the table was only saved again, with the same weights and its rows in the same order, add --table-changed", path, name)
	case was.Columns != nil && len(used) > 0:
		return anew(words.New("{1} belongs to another table: {2} now differs in the values or the order of {3}", path, name, sheet.List(used)), path)
	case !j.TableChanged:
		return words.New("{1} was started on a table that differs from {2} in these columns: {3}. If that does not change what the simulator does, add --table-changed; otherwise choose another --journal", path, name, sheet.List(differing))
	}
	return nil
}

// identity is that of the table as it was last accepted.
func identity(entries []entry) sheet.Identity {
	for _, e := range slices.Backward(entries) {
		if e.Table != nil {
			return *e.Table
		}
	}
	return entries[0].Study.Identity
}

// sameMasses is all that a version 1 journal can check of a table that has changed.
func (j *Journal) sameMasses(entries []entry) bool {
	masses := j.Source.Table.Mass
	return !slices.ContainsFunc(entries, func(e entry) bool {
		return e.Round != nil && slices.ContainsFunc(e.Round.Draws, func(d drawEntry) bool {
			return d.Row < 1 || d.Row > len(masses) || math.Abs(d.Mass-masses[d.Row-1]) > 1e-4*d.Mass
		})
	})
}
