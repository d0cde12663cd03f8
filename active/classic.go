package active

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/internal/search"
)

// Classic has the rule and the estimator of Imberg et al. (2024), with guards that their code lacks.
// The predictions only steer the
// draws, which are made with replacement.
type Classic struct {
	Explore float64 // ε, the share of the draws that goes by weight
}

// ClassicExplore is the usual ε, which bounds each draw's weight at 10.
const ClassicExplore = 0.1

func (Classic) scouting() float64 { return 0 }

// The draws err far more than a pool does.
func (Classic) effort(progress float64) float64 { return progress / 5 }

// parts is πᵢ ∝ pᵢ·√((gᵀηᵢ)² + gᵀΣᵢg), but for a share ε that goes by weight.
func (d Classic) parts(o *search.Outlook) []search.Part {
	return d.steer(o, func(i int) float64 { return math.Hypot(o.Predicted[i], o.Doubt[i]) })
}

// steer draws by pᵢ·size. It goes by weight alone while there is no model, and
// while too few draws lie in the subset.
func (d Classic) steer(o *search.Outlook, size func(i int) float64) []search.Part {
	if !o.Settled && o.Fallback != search.Pilot {
		o.Fallback, o.Fit = search.FewInSubset, 0
	}
	if o.Fallback != "" {
		return []search.Part{o.ByWeight(1)}
	}
	aimed := search.Part{Share: 1 - d.Explore, Weight: func(i int) float64 { return o.Mass[i] * size(i) }}
	return []search.Part{aimed, o.ByWeight(d.Explore)}
}

// total is t̂ₖ = (1/n)·Σ pᵢ·yᵢ/πᵢ over the draws, where scouts do not count.
func (Classic) total(r *Round) []float64 {
	t := make([]float64, len(r.Base))
	for i, d := range r.Draws {
		if !d.Scout {
			floats.Add(t, r.term(i))
		}
	}
	return t
}

// shares is aₖ = nₖ/Σn.
func (Classic) shares(rounds []Round) []float64 {
	shares := make([]float64, len(rounds))
	for k, round := range rounds {
		shares[k] = float64(len(round.Draws) - round.scouts())
	}
	return search.Normalised(shares)
}

func (Classic) eta(*search.Outlook, int) []float64 { return nil }

func (Classic) draw(_ *search.Outlook, chances []float64, size float64, rng *rand.Rand) (picked []int) {
	floats.Scale(size, chances)
	byChance := distuv.NewCategorical(chances, rng)
	for ; size >= 1 || size > 0 && rng.Float64() < size; size-- {
		picked = append(picked, int(byChance.Rand()))
	}
	return picked
}

func (Classic) start(o *search.Outlook, chances []float64) Plan {
	plan := Plan{Base: make([]float64, len(o.Gradient))}
	plan.setReach(o, chances, func(int) []float64 { return plan.Base }) // zeros
	return plan
}
