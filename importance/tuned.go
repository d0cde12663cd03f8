package importance

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/scenario"
)

// Shifted is the prior of a space with its scores moved, mixed with a share of
// the prior itself. No weight can exceed 1/PriorShare.
type Shifted struct {
	Shift      []float64
	PriorShare float64
}

func (p Shifted) mixture() maths.Mixture {
	prior, shifted := maths.NewComponent(p.PriorShare, len(p.Shift), 1), maths.NewComponent(1-p.PriorShare, len(p.Shift), 1)
	shifted.Mean = p.Shift
	return maths.Mixture{shifted, prior}
}

// Scores draws from the mixture.
func (p Shifted) Scores(rng *rand.Rand) []float64 {
	scores := make([]float64, len(p.Shift))
	if rng.Float64() >= p.PriorShare {
		copy(scores, p.Shift)
	}
	for j := range scores {
		scores[j] += rng.NormFloat64()
	}
	return scores
}

// Weight is the likelihood ratio of the scenario with these scores.
func (p Shifted) Weight(scores []float64) float64 {
	return Weight(maths.Standard(len(scores)), p.mixture(), scores).Value()
}

// Tune finds a proposal for a rate by the cross-entropy method, and returns
// what that cost: at most half of e.Simulations. Each pilot round moves the
// centre to the weighted mean of the fifth of its draws with the least margin,
// until that fifth is dangerous. The spread stays the prior's: fitted freely,
// it collapses.
func Tune(ctx context.Context, e Experiment, space scenario.Space) (proposal Shifted, simulations int, err error) {
	const farthest = 20 // scores beyond this hold a risk below 1e-88
	err = e.checkRate(space, 1)
	if err != nil {
		return proposal, 0, err
	}
	if e.Steer != nil {
		e.Simulate = e.Steer
	}
	size := min(max(e.Simulations/40, 15, min(5*e.Inputs, e.Simulations/10)), 500)
	rng, p := maths.Stream(e.Seed, "tuning", 0), Shifted{Shift: make([]float64, e.Inputs)}
	scores, margins, order := make([][]float64, size), make([]float64, size), make([]int, size)
	for arrived := false; !arrived && simulations+size <= e.Simulations/2; simulations += size {
		for i := range scores {
			scores[i] = p.Scores(rng)
		}
		runs, err := e.simulateAt(ctx, space, scores)
		if err != nil {
			return p, simulations, err
		}
		for i, run := range runs {
			margins[i] = e.Target.Margin(run.Outputs)
		}
		floats.ArgsortStable(margins, order)
		worst := size / 5
		for ; worst < size && margins[worst] < 0; worst++ {
			arrived = true
		}
		var elite [][]float64
		for _, i := range order[:worst] {
			elite = append(elite, scores[i])
		}
		p.Shift = p.centreOf(elite)
		arrived = arrived || floats.Norm(p.Shift, 2) > farthest
	}
	p.PriorShare = 0.05
	return p, simulations, nil
}

// centreOf is the weighted mean of draws from p. Of many inputs most do not
// matter, so a shift no larger than the chance ones among them shrinks to 0.
func (p Shifted) centreOf(draws [][]float64) []float64 {
	centre := make([]float64, len(p.Shift))
	var sum weightSum
	for _, scores := range draws {
		w := max(p.Weight(scores), 1e-300)
		floats.AddScaled(centre, w, scores)
		sum.add(scenario.Density{Factor: w})
	}
	chance := 2 * math.Log(max(float64(len(centre))/2, 1)) / sum.ESS()
	for j := range centre {
		centre[j] /= sum.sum
		if centre[j]*centre[j] < chance && math.Abs(centre[j]-p.Shift[j]) < math.Sqrt(chance) && math.Abs(p.Shift[j]) < 1 {
			centre[j] = 0
		}
		centre[j] = math.Round(100*centre[j]) / 100 // two decimals lose nothing, and can be printed in full
	}
	return centre
}

// Tuned tunes a proposal, and spends the other simulations on stratified draws
// from its two parts.
func Tuned(ctx context.Context, e Experiment, space scenario.Space) (estimate Estimate, proposal Shifted, pilot int, err error) {
	err = e.checkRate(space, MinSimulations)
	if err == nil {
		proposal, pilot, err = Tune(ctx, e, space)
	}
	if err != nil {
		return estimate, proposal, pilot, err
	}
	draws := e.Simulations - pilot
	fromPrior := max(2, int(proposal.PriorShare*float64(draws)))
	proposal.PriorShare = float64(fromPrior) / float64(draws)

	var total strata
	rng, prior, mixture := maths.Stream(e.Seed, "tuned", 0), maths.Standard(e.Inputs), proposal.mixture()
	for k, count := range []int{draws - fromPrior, fromPrior} {
		// The boundary of the danger lies across the shift, so the strata are
		// thin along the shift and wide across it.
		lanes := max(1, int(math.Sqrt(float64(count)/24)))
		if e.Inputs == 1 {
			lanes = 1
		}
		for lane := range lanes {
			scores, sizes := dealLane(mixture[k], (count+lane)/lanes, lane, lanes, rng)
			runs, err := e.simulateAt(ctx, space, scores)
			if err != nil {
				return estimate, proposal, pilot, err
			}
			terms := make([]float64, len(runs))
			for i := range runs {
				w := Weight(prior, mixture, scores[i]).Value()
				e.show(runs[i], w)
				if e.hit(&runs[i]) {
					terms[i] = w * mixture[k].Share / float64(lanes*len(runs))
					total.hits++
				}
			}
			for _, size := range sizes {
				total.addTerms(terms[:size])
				terms = terms[size:]
			}
		}
	}
	return total.estimate(draws, e.Simulations), proposal, pilot, nil
}

// WithRoom gives the estimate of a rate a second, cautious interval, which is its
// own unless smooth is set. A tuned proposal follows one kind of failure, and only
// its draws from the prior can rule out another.
func (e Estimate) WithRoom(fromPrior float64, smooth bool) Estimate {
	if !e.Exists() {
		return e
	}
	e.IfSmooth, e.Cautious = new(e.Interval), &Interval{e.Low, min(e.High+Unseen(fromPrior), 1)}
	e.Approximate = true
	if !smooth {
		e.Interval, e.Rule = *e.Cautious, CautiousRule
		e.Precision = e.HalfWidth() / distuv.UnitNormal.Quantile(0.975)
	}
	return e
}

// dealLane draws count scores from one of the equal lanes of a component, in strata
// of two or three draws along it.
func dealLane(component maths.Component, count, lane, lanes int, rng *rand.Rand) (scores [][]float64, sizes []int) {
	within := func(from, width, of int) float64 {
		return scenario.ScoreOf(min(max((float64(from)+float64(width)*rng.Float64())/float64(of), 1e-16), 1-1e-16))
	}
	place := component.Placer()
	for done, size := 0, 2+count%2; done < count; done, size = done+size, 2 {
		for range size {
			z := []float64{within(done, size, count), within(lane, 1, lanes)}
			for len(z) < len(component.Mean) {
				z = append(z, rng.NormFloat64())
			}
			place(z[:len(component.Mean)])
			scores = append(scores, slices.Clip(z[:len(component.Mean)]))
		}
		sizes = append(sizes, size)
	}
	return scores, sizes
}
