package importance

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/scenario"
)

// Shifted is the prior with the normal scores of gap and speed moved, mixed
// with a share of the prior itself. No weight can exceed 1/PriorShare.
type Shifted struct {
	Prior                scenario.Prior
	GapShift, SpeedShift float64
	PriorShare           float64
}

// Centre is the median scenario of the shifted part.
func (p Shifted) Centre() scenario.Scenario { return p.Prior.At(p.GapShift, p.SpeedShift) }

// Draw returns one scenario from the mixture.
func (p Shifted) Draw(rng *rand.Rand) scenario.Scenario {
	if rng.Float64() < p.PriorShare {
		return p.Prior.Traffic().Draw(rng)
	}
	return p.Prior.At(p.GapShift+rng.NormFloat64(), p.SpeedShift+rng.NormFloat64())
}

// Weight is the likelihood ratio of a scenario.
func (p Shifted) Weight(s scenario.Scenario) float64 { return p.weightAt(p.Prior.Scores(s)) }

func (p Shifted) weightAt(gap, speed float64) float64 {
	shifted := math.Exp(p.GapShift*(gap-p.GapShift/2) + p.SpeedShift*(speed-p.SpeedShift/2))
	return 1 / (p.PriorShare + (1-p.PriorShare)*shifted)
}

// Tune finds a proposal by the cross-entropy method, and returns what that
// cost: at most half of e.Simulations. Each pilot round moves the centre to
// the weighted mean of the fifth of its draws with the least margin, until
// that fifth is dangerous. The spread stays the prior's: fitted freely, it
// collapses.
func Tune(e Experiment) (proposal Shifted, simulations int) {
	type pilotDraw struct{ gap, speed, margin float64 }
	const farthest = 20 // scores beyond this hold a risk below 1e-88
	draws := make([]pilotDraw, min(max(e.Simulations/40, 15), 500))
	rng := Stream(e.Seed, "tuning", 0)
	p := Shifted{Prior: e.Prior}
	for arrived := false; !arrived && simulations+len(draws) <= e.Simulations/2; simulations += len(draws) {
		for i := range draws {
			gap, speed := p.GapShift+rng.NormFloat64(), p.SpeedShift+rng.NormFloat64()
			draws[i] = pilotDraw{gap, speed, e.Margin(e.Prior.At(gap, speed))}
		}
		slices.SortFunc(draws, func(a, b pilotDraw) int { return cmp.Compare(a.margin, b.margin) })
		worst := len(draws) / 5
		for worst < len(draws) && draws[worst].margin < 0 {
			worst++
			arrived = true
		}
		var total, gap, speed float64
		for _, d := range draws[:worst] {
			w := p.weightAt(d.gap, d.speed)
			total, gap, speed = total+w, gap+w*d.gap, speed+w*d.speed
		}
		// Two decimals lose nothing, and can be printed in full.
		p.GapShift, p.SpeedShift = math.Round(100*gap/total)/100, math.Round(100*speed/total)/100
		arrived = arrived || math.Hypot(p.GapShift, p.SpeedShift) > farthest
	}
	p.PriorShare = 0.05
	return p, simulations
}

// Tuned tunes a proposal, and spends the other simulations on stratified draws
// from its two parts.
func Tuned(ctx context.Context, e Experiment) (Estimate, Shifted, error) {
	proposal, pilot := Tune(e)
	draws := e.Simulations - pilot
	fromPrior := max(2, int(proposal.PriorShare*float64(draws)))
	proposal.PriorShare = float64(fromPrior) / float64(draws)

	rng := Stream(e.Seed, "tuned", 0)
	total := strata{Estimate: Estimate{Simulations: e.Simulations, Draws: draws}}
	sin, cos := math.Sincos(math.Atan2(proposal.SpeedShift, proposal.GapShift))
	part := func(count int, gapShift, speedShift float64) {
		// The boundary of the danger lies across the shift, so the strata are
		// thin along the shift and wide across it.
		lanes := max(1, int(math.Sqrt(float64(count)/24)))
		for lane := 0; lane < lanes && ctx.Err() == nil; lane++ {
			inLane := (count + lane) / lanes
			for done, size := 0, 2+inLane%2; done < inLane; done, size = done+size, 2 {
				var terms [3]float64
				for i := range size {
					along := scoreWithin(done, size, inLane, rng)
					across := scoreWithin(lane, 1, lanes, rng)
					gap, speed := gapShift+along*cos-across*sin, speedShift+along*sin+across*cos
					w := proposal.weightAt(gap, speed)
					y := e.outcome(e.Prior.At(gap, speed), w)
					total.Hits += int(y)
					terms[i] = w * y * float64(count) / float64(draws) / float64(lanes*inLane)
				}
				total.addTerms(terms[:size])
			}
		}
	}
	part(fromPrior, 0, 0)
	part(draws-fromPrior, proposal.GapShift, proposal.SpeedShift)
	return total.estimate(), proposal, ctx.Err()
}

// scoreWithin draws a normal score between the quantiles from/of and (from + width)/of.
func scoreWithin(from, width, of int, rng *rand.Rand) float64 {
	quantile := (float64(from) + float64(width)*rng.Float64()) / float64(of)
	return distuv.UnitNormal.Quantile(min(max(quantile, 1e-16), 1-1e-16))
}
