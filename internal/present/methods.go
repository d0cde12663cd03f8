package present

import (
	"cmp"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Label is the name that --methods takes, with a word of caution if one is due. Tables keep it in every language.
func Label(p Pen, m *study.Method, isWrong bool) string {
	return cmp.Or(p.If(isWrong, "{1} (wrong)", m.Name), p.If(m.Cheats, "{1} (cheats)", m.Name), m.Name)
}

// Gloss says in a few words what a method does.
func Gloss(p Pen, m *study.Method) string { return p.Say(words.Message{Template: m.Gloss}) }

// Glosses is a table of those.
func Glosses(p Pen, methods []*study.Method) tables.Table {
	t := p.Table("Method", "What it does").EndingInText()
	for _, m := range methods {
		t.Add(m.Name, Gloss(p, m))
	}
	return t
}

// StandingOf is an answer's verdict in words.
func StandingOf(p Pen, a study.Answer) string {
	return either(a.Unlucky, p.T("unlucky miss"), Standing(p, a.Verdict))
}

// Standing is a verdict in words.
func Standing(p Pen, s study.Standing) string {
	switch s {
	case study.Wrong:
		return p.T("wrong on purpose")
	case study.Cheats:
		return p.T("cheats")
	case study.Untrusted:
		return p.T("do not trust")
	case study.NoInterval:
		return p.T("no interval")
	case study.Covers:
		return p.T("holds")
	case study.Misses:
		return p.T("misses")
	}
	return words.None
}

// Tuned says what proposal that method found, if it ran.
func Tuned(p Pen, found *study.Proposal) string {
	if found == nil {
		return ""
	}
	return p.Join(p.T("tuned spent {1} on finding its aim; {2} of its draws still come as scenarios really do.",
		p.Simulations(found.PilotSimulations), percent(found.PriorShare)),
		p.If(found.Speed > 0, "It aims at a gap of {1} m and a speed of {2} m/s.", words.Digits(found.Gap, 3),
			words.Digits(found.Speed, 3)))
}

// ESS names a method's: that of all its draws, or that of its hits.
func ESS(p Pen, m *study.Method) string { return either(m.OnlyHits, p.T("hit-ESS"), "ESS") }
