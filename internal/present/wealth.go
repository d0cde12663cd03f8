package present

import (
	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/tables"
)

// wealth shows, over the first rounds, the gamblers who bet on either side of the run's limit.
func (p Presenter) wealth(run study.ActiveRun, rounds int) tables.Figure {
	const least, most = 0.01, 200
	limit, end := notationOf(run.Problem, run.Value)(run.Limit.Limit, 3), float64(max(run.Simulations, 1))*1.04
	f := p.figure("wealth", p.T("Two gamblers, and the limit {1}", limit), tables.Axis{Label: p.T("Simulations"), Max: end},
		tables.Axis{Label: p.T("Wealth"), Log: true, Min: least, Max: most})
	for i, side := range []active.Side{active.Below, active.Above} {
		line := tables.Series{Label: either(side == active.Below, p.T("bets on below"), p.T("bets on above")), Shape: tables.MarkedLine, Look: tables.Look(i), Points: []tables.Point{{Y: 1}}}
		for k, wealth := range run.Wealth(side, run.Limit.Limit)[:rounds] {
			line.Points = append(line.Points, tables.Point{X: float64(run.Rounds[k].Simulations), Y: max(wealth, least/2)})
		}
		f.Series = append(f.Series, line)
	}
	proof := p.exactLine(active.VerdictWealth, 0, end)
	proof.Label = p.T("{1}: shown", count(active.VerdictWealth))
	f.Series = append(f.Series, proof)
	return f
}
