package web

import (
	"context"
	"fmt"
	"strings"

	"github.com/brakerisk/brakerisk/internal/classroom"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// quickSamples is how many draws keep up with a slider.
const quickSamples = 100_000

// onTheRoad are the settings without those that only "Inside active" can change.
func (r request) onTheRoad() classroom.Settings {
	s := r.With("--problem braking --model auto")
	s.Limit, s.Inflate, s.Explore = nil, usual().Inflate, usual().Explore
	return s
}

// compare gives the plane, the car and the classical methods at once, and then
// active sampling with the other pictures.
func (r request) compare(ctx context.Context, v *View) error {
	all := classroom.Defaults().Methods
	s := r.onTheRoad()
	s.Methods, s.Pictures = all, true
	if r.part == 0 {
		s.Methods, v.Next = all[:4], 1
		if s.Samples > quickSamples {
			s.Methods = nil
		}
	}
	r.Settings = s
	c, err := s.Compare(ctx, nil)
	if err != nil {
		return err
	}
	var notes present.Footnotes
	v.fill("verdict", r.scoreboard(c, all, &notes))
	v.show("status", r.status(c))
	v.show("notes", notes.Blocks()...)
	v.fill("plane", c.Playground(r.Pen).SVG())
	if r.part > 0 {
		v.show("body", c.Aftermath(r.Pen)...)
		return nil
	}
	proposal := s.Proposal()
	v.Handles = &Handles{
		Car: Handle{r.T("The car's scenario: move it with the arrow keys"), r.picked.Gap, r.picked.Speed},
		Proposal: Handle{r.T("The proposal: move it with the arrow keys"), proposal.GapMin + proposal.GapScale,
			proposal.SpeedMean},
		Traffic: Handle{"", s.Prior.GapMin + s.Prior.GapScale, 0},
	}
	v.fill("hint", text(r.T("A scenario is dangerous if the car cannot stop within the gap. Tap the plane to try one: the black dot. Drag the blue ring to aim the biased draws, whose source is the proposal.")))
	v.fill("car", r.sideView())
	v.fill("controls", r.controls(except(classroom.World, "bias-gap-scale", "bias-speed-mean"), // the ring shows those two
		"reaction", "mu", "gap-min", "bias", "samples", "road", "driver"))
	r.commandSlot(v, r.command("", classroom.World, []string{"samples"}))
	return nil
}

// classes piles up the intervals of a few seeds, then of a hundred, and last those
// of active sampling, on a small budget.
func (r request) classes(ctx context.Context, v *View) error {
	const seeds, activeBudget = 100, 60
	s := r.onTheRoad()
	s.Repeats = seeds
	s.Methods, s.Budget = []*study.Method{study.Random, study.WeightedSelf, study.WeightedPlain}, s.Samples
	slot := "body"
	v.Next = r.part + 1
	switch r.part {
	case 0:
		v.show("intro", r.Heading("A hundred classes run the same experiment"),
			r.Paragraph(r.T("Each has its own seed, and gets its own 95% interval. If a method is sound, about 95 of them hold the exact risk."),
				r.T("The exact risk is {1}.", words.Risk(s.Risk()))))
		v.fill("more")
		v.fill("controls", r.controls(classroom.World, "mu", "gap-min", "bias", "samples"))
		r.commandSlot(v, r.command(fmt.Sprintf(" repeat --repeats %d --budget %d --methods %s", seeds, s.Budget,
			strings.Join(study.Names(s.Methods), ",")), classroom.World)+"; "+
			r.command(fmt.Sprintf(" repeat --repeats %d --budget %d --methods active", seeds, activeBudget), classroom.World))
		return nil
	case 1:
		s.Repeats = seeds / 10
	case 2:
	default:
		slot, v.Next, s.Methods, s.Budget = "more", 0, study.RoundMethods[:1], activeBudget
	}
	result, err := s.Study().Repeat(ctx)
	var figures []tables.Block
	for _, m := range result.Methods {
		f := present.Intervals(r.Pen, result.Study, m)
		f.X.Label, f.Note = r.T("Class"), r.T("each from {1}", r.Simulations(m.Runs[0].Simulations))
		if len(m.Runs) < seeds { // until all are in, it gives no share
			f.Title = r.T("{1}: the first {2} of {3}…", m.Method.Name, words.Count(len(m.Runs)), words.Count(seeds))
			f.X.Max = seeds + 1
		}
		figures = append(figures, f)
	}
	v.show(slot, figures...)
	return err
}
