package web

import (
	"fmt"
	"slices"

	"github.com/brakerisk/brakerisk/internal/classroom"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// scoreboard shows each method's interval against the exact risk. Some may have no answer yet.
func (r request) scoreboard(c classroom.Comparison, methods []*study.Method, notes *present.Footnotes) (rows string) {
	r.Typical = c.Exact
	write, reach := present.ChancesNear(c.Exact), reachOf(c)
	place := func(x float64) float64 { return 0.5 + (x-c.Exact)/reach/2 }
	notes.Warn(r.Pen, c.Warnings)
	for _, m := range methods {
		a, gloss := c.Of(m), present.Gloss(r.Pen, m)
		verdict, numbers, marks := r.T("working…"), "", ""
		if a.Method != nil {
			verdict = present.StandingOf(r.Pen, a) + notes.Warn(r.Pen, a.Warnings)
			numbers = write.Value(a.Estimate) + words.When(a.Exists(), " ("+write.Interval(a.Interval)+")") + " · " +
				words.Either(maths.Finite(a.ESS), present.ESS(r.Pen, m)+" "+words.About(a.ESS),
					r.Simulations(a.Simulations))
			marks = track(place(a.Low), place(a.Value), place(a.High))
		}
		rows += element("li", element("b", text(m.Name), "title", gloss)+
			element("span", text(verdict), "class", "standing")+element("span", text(numbers), "class", "numbers")+
			element("span", marks, "class", "track", "aria-hidden", "true")+element("span", text(gloss),
			"class", "gloss"),
			"data-method", m.Name, "data-standing", string(a.Verdict))
	}
	scale := ""
	for _, label := range []string{write(c.Exact-reach, 3), r.T("exact"), write(c.Exact+reach, 3)} {
		scale += element("span", text(label))
	}
	return element("h2", text(r.T("The exact risk is {1}.", words.Risk(c.Exact)))) +
		element("div", scale, "class", "scale", "aria-hidden", "true") + element("ul", rows)
}

// reachOf is how far the scale goes on each side. The slow methods must not move it when they arrive.
func reachOf(c classroom.Comparison) float64 {
	for _, share := range []float64{0.1, 0.25, 0.5} {
		if !slices.ContainsFunc(c.Estimates, func(a study.Answer) bool {
			return !a.WrongOnPurpose && !a.Method.InRounds() && max(c.Exact-a.Low, a.High-c.Exact) > share*c.Exact
		}) {
			return share * c.Exact
		}
	}
	return c.Exact
}

// track draws an interval and its estimate, whose places run from 0 to 1. One beyond the scale is an arrow at its end.
func track(low, value, high float64) (markup string) {
	percent := func(place float64) string { return fmt.Sprintf("%.2f%%", 100*min(max(place, 0), 1)) }
	if maths.Finite(low + high) {
		markup = element("i", "", "class", "interval", "style", "left:"+percent(low)+";right:"+percent(1-high))
	}
	switch {
	case value < 0:
		markup += element("i", "◀", "class", "beyond", "style", "left:0")
	case value > 1:
		markup += element("i", "▶", "class", "beyond", "style", "right:0")
	case maths.Finite(value):
		markup += element("i", "", "class", "estimate", "style", "left:"+percent(value))
	}
	return markup
}

// status is about the proposal, so it goes by the two methods that weigh its draws.
func (r request) status(c classroom.Comparison) tables.Block {
	c.Estimates = slices.DeleteFunc(slices.Clone(c.Estimates), func(a study.Answer) bool { return a.Weights == nil })
	warned := func(a study.Answer) bool { return a.Warnings != nil }
	switch {
	case len(c.Estimates) == 0:
		return r.Text("working…")
	case slices.ContainsFunc(c.Estimates, study.Answer.Untrusted):
		return tables.Warning{Mark: "⚠",
			Text: r.T("Do not trust {1}. The notes say why.", c.MethodsWhere(r.Pen, study.Answer.Untrusted))}
	case slices.ContainsFunc(c.Estimates, warned):
		return tables.Warning{Mark: "⚠", Text: r.T("See the notes on {1}.", c.MethodsWhere(r.Pen, warned))}
	}
	return r.Paragraph(words.Either(c.Proposal() == c.Prior, r.T("With no bias, the three middle rows share one sample."),
		r.T("This proposal's weights raise no warning.")))
}
