package present

import (
	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/tables"
)

// towardsVerdict gives the verdict of a whole run, and marks one round on the way there.
func (p Presenter) towardsVerdict(run study.ActiveRun, round int) []tables.Block {
	f := p.wealth(run)
	f.Series = append(f.Series, tables.Series{Label: p.T("this round"), Shape: tables.Rule, Look: tables.Grey, Points: []tables.Point{{X: float64(run.Rounds[round-1].Simulations)}}})
	return blocks(p.paragraph(append(p.verdictOnLimit(run), p.T("The run took {1}.", p.simulations(run.Simulations)))...),
		p.paragraph(p.T("Two gamblers start with 1 coin each, and bet on opposite sides of the limit. One who is wrong reaches 25 coins at most 1 time in 25. So 25 coins show “below”, and “above” takes 100.")), f)
}

// wealth shows the gamblers who bet on either side of the run's limit.
func (p Presenter) wealth(run study.ActiveRun) tables.Figure {
	const least, most = 0.01, 500
	limit, end := notationOf(run.Problem, run.Value)(run.Limit.Limit, 3), float64(max(run.Simulations, 1))*1.04
	f := p.figure("wealth", p.T("Two gamblers, and the limit {1}", limit), tables.Axis{Label: p.T("Simulations"), Max: end},
		tables.Axis{Label: p.T("Wealth"), Log: true, Min: least, Max: most})
	for i, side := range []importance.Side{importance.Below, importance.Above} {
		line := tables.Series{Label: either(side == importance.Below, p.T("bets on below"), p.T("bets on above")), Shape: tables.MarkedLine, Look: tables.Look(i), Points: []tables.Point{{Y: 1}}}
		for k, wealth := range run.Wealth(side, run.Limit.Limit) {
			line.Points = append(line.Points, tables.Point{X: float64(run.Rounds[k].Simulations), Y: max(wealth, least/2)})
		}
		f.Series = append(f.Series, line)
	}
	enough := active.BelowWealth
	if run.Value > run.Limit.Limit {
		enough = active.AboveWealth
	}
	proof := p.exactLine(float64(enough), 0, end)
	proof.Label = p.T("{1}: shown", count(enough))
	f.Series = append(f.Series, proof)
	return f
}
