package web

import (
	"context"
	"fmt"
	"strings"

	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/tables"
)

// quickSamples is how many draws keep up with a slider.
const quickSamples = 100_000

// onTheRoad are the settings without those that only "Inside active" can change.
func (r request) onTheRoad() settings.Settings {
	s, defaults := r.Settings, settings.Defaults()
	s.Problem, s.Active, s.Explore = settings.Braking, defaults.Active, defaults.Explore
	return s
}

// compare gives the plane, the car and the classical methods at once, and then
// active sampling with the other pictures.
func (r request) compare(ctx context.Context, v *View) error {
	all := settings.Defaults().Methods
	s := r.onTheRoad()
	s.Methods, s.Pictures = all, true
	if r.part == 0 {
		s.Methods, v.Next = all[:4], 1
		if s.Samples > quickSamples {
			s.Methods = nil
		}
	}
	r.Settings = s
	c, err := study.Compare(ctx, s)
	if err != nil {
		return err
	}
	board := r.Scoreboard(c, all)
	v.fill("verdict", scoreboard(board))
	v.fill("status", tables.HTML([]tables.Block{board.Status}))
	v.fill("notes", tables.HTML(board.Notes))
	v.fill("plane", r.Playground(c).SVG())
	if r.part > 0 {
		v.fill("body", tables.HTML(r.Aftermath(c)))
		return nil
	}
	proposal := s.Proposal()
	v.Handles = &Handles{
		Car:      Handle{r.T("The car's scenario: move it with the arrow keys"), r.picked.Gap, r.picked.Speed},
		Proposal: Handle{r.T("The proposal: move it with the arrow keys"), proposal.GapMin + proposal.GapScale, proposal.SpeedMean},
		Traffic:  Handle{"", s.Prior.GapMin + s.Prior.GapScale, 0},
	}
	v.fill("hint", text(r.T("A scenario is dangerous if the car cannot stop within the gap. Tap the plane to try one. Drag the blue ring to aim the biased draws: it is their proposal, at its mean gap.")))
	v.fill("car", r.sideView(study.RunDrive(s, r.picked)))
	v.fill("controls", r.controls(except(settings.World, settings.BiasGapScale, settings.BiasSpeedMean), // the ring shows those two
		settings.Reaction, settings.Mu, settings.GapMin, settings.Bias, settings.Samples, settings.Road, settings.Driver))
	r.commandSlot(v, r.command("", settings.World, []settings.Setting{settings.Samples}))
	return nil
}

func scoreboard(board present.Scoreboard) string {
	var rows strings.Builder
	for _, row := range board.Rows {
		rows.WriteString(element("li",
			element("b", text(row.Method), "title", row.Gloss)+element("span", text(row.Verdict), "class", "standing")+element("span", text(row.Numbers), "class", "numbers")+
				element("span", track(row), "class", "track", "aria-hidden", "true")+element("span", text(row.Gloss), "class", "gloss"),
			"data-method", row.Method, "data-standing", string(row.Standing)))
	}
	scale := ""
	for _, label := range board.Scale {
		scale += element("span", text(label))
	}
	return element("h2", text(board.Heading)) + element("div", scale, "class", "scale", "aria-hidden", "true") + element("ul", rows.String())
}

// track draws an interval and its estimate. One beyond the scale is an arrow at its end.
func track(row present.Score) (markup string) {
	percent := func(place float64) string { return fmt.Sprintf("%.2f%%", 100*min(max(place, 0), 1)) }
	if maths.Finite(row.Low + row.High) {
		markup = element("i", "", "class", "interval", "style", "left:"+percent(row.Low)+";right:"+percent(1-row.High))
	}
	switch {
	case row.Value < 0:
		markup += element("i", "◀", "class", "beyond", "style", "left:0")
	case row.Value > 1:
		markup += element("i", "▶", "class", "beyond", "style", "right:0")
	case maths.Finite(row.Value):
		markup += element("i", "", "class", "estimate", "style", "left:"+percent(row.Value))
	}
	return markup
}

// classes piles up the intervals of a few seeds, then of a hundred, and last those
// of active sampling, on a small budget.
func (r request) classes(ctx context.Context, v *View) error {
	const seeds, activeBudget = 100, 60
	s := r.onTheRoad()
	s.Repeats = seeds
	s.Methods, s.Active.Budget = []settings.Method{settings.Random, settings.WeightedSelf, settings.WeightedPlain}, s.Samples
	slot := "body"
	v.Next = r.part + 1
	switch r.part {
	case 0:
		v.fill("intro", tables.HTML(r.ClassesIdea()))
		v.fill("more")
		v.fill("controls", r.controls(settings.World, settings.Mu, settings.GapMin, settings.Bias, settings.Samples))
		r.commandSlot(v, r.command(fmt.Sprintf(" repeat --repeats %d --budget %d --methods %s", seeds, s.Active.Budget, strings.Join(settings.Names(s.Methods), ",")), settings.World))
		return nil
	case 1:
		s.Repeats = seeds / 10
	case 2:
	default:
		slot, v.Next, s.Methods, s.Active.Budget = "more", 0, settings.RoundMethods[:1], activeBudget
	}
	result, err := study.Repeat(ctx, study.BuiltIn(s), s)
	if err == nil {
		v.fill(slot, tables.HTML(r.Classes(result, seeds)))
	}
	return err
}
