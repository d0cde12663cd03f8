package present

import (
	"slices"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// method is the name that --methods takes. Tables keep it in every language.
func (p Presenter) method(m settings.Method) string {
	switch {
	case p.Settings.WrongOnPurpose(m):
		return p.T("{1} (wrong)", string(m))
	case m == settings.Oracle:
		return p.T("{1} (cheats)", string(m))
	}
	return string(m)
}

// MethodTitle names a method in words.
func (p Presenter) MethodTitle(m settings.Method) string {
	switch m {
	case settings.Random:
		return p.T("Random sampling")
	case settings.Biased:
		return p.T("Biased sampling")
	case settings.WeightedSelf, settings.WeightedPlain:
		return p.T("Weighted draws")
	case settings.Stratified:
		return p.T("Stratified sampling")
	case settings.Control:
		return p.T("Control variate")
	case settings.Tuned:
		return p.T("Tuned proposal")
	case settings.Active:
		return p.T("Active sampling")
	}
	return p.method(m)
}

// Gloss says in a few words what a method does.
func (p Presenter) Gloss(m settings.Method) string { return p.Say(study.Gloss(m)) }

func (p Presenter) glosses(methods []settings.Method) tables.Table {
	t := endsInText(table(p.T("Method"), p.T("What it does")))
	for _, m := range methods {
		t.Rows = append(t.Rows, []string{string(m), p.Gloss(m)})
	}
	return t
}

// standing is an answer's verdict in words.
func (p Presenter) standing(a study.Answer) string {
	return either(a.Unlucky, p.T("unlucky miss"), p.Standing(a.Verdict))
}

// Standing is a verdict in words.
func (p Presenter) Standing(s study.Standing) string {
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

func (p Presenter) rule(r importance.Rule) string {
	switch r {
	case importance.ClopperPearson:
		return "Clopper-Pearson"
	case importance.StudentT:
		return p.T("Student's t")
	case importance.SmoothRule:
		return p.T("t, narrow")
	case importance.CautiousRule:
		return p.T("cautious")
	case importance.Census:
		return p.T("every row")
	}
	return words.None
}

// mistake says why a method is not to be copied, if it is not.
func (p Presenter) mistake(m settings.Method) string {
	switch {
	case m == settings.Biased && p.Settings.WrongOnPurpose(m):
		return p.T("biased is wrong on purpose: it takes a hit rate for the risk.")
	case m == settings.ActiveNaive:
		return p.T("active-naive is wrong on purpose: it ignores how unsure its model is.")
	case m == settings.Oracle:
		return p.T("oracle cheats: it reads every outcome before it draws, and does not count that.")
	case p.Settings.WrongOnPurpose(m):
		return p.T("{1} is wrong on purpose here: it understates its model's doubt, or never looks beyond it.", string(m))
	}
	return ""
}

func (p Presenter) tuned(found *study.Proposal) string {
	if found == nil {
		return ""
	}
	return p.Join(p.T("tuned spent {1} on finding its aim; {2} of its draws still come as scenarios really do.", p.simulations(found.PilotSimulations), percent(found.PriorShare)),
		when(found.Speed > 0, p.T("It aims at a gap of {1} m and a speed of {2} m/s.", words.Digits(found.Gap, 3), words.Digits(found.Speed, 3))))
}

// lookOf gives a method the same look in every picture. Those most often seen together have the plainest.
func lookOf(m settings.Method) tables.Look {
	order := []settings.Method{settings.Active, settings.WeightedSelf, settings.WeightedPlain, settings.Tuned, settings.Stratified, settings.Control, settings.Random,
		"", settings.ActiveClassic, settings.ActiveNaive, settings.Biased, settings.Ratio, settings.Oracle}
	others := slices.DeleteFunc(study.AllMethods(), func(other settings.Method) bool { return slices.Contains(order, other) })
	return tables.Look(slices.Index(append(order, others...), m)) % tables.Looks
}
