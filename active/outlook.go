package active

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/active/learn"
	"github.com/brakerisk/brakerisk/importance"
)

// outlook is what the models believe of a pool, as it bears on the target.
type outlook struct {
	*pool
	gradient    []float64 // g
	predicted   []float64 // gᵀηᵢ; gᵀyᵢ for a row that is known
	variance    []float64 // gᵀΣᵢg; 0 for a row that is known
	wary        []float64 // the same, if errors have very long tails
	known       []int     // the rows that have been simulated
	typical     float64   // gᵀη of a scenario in the middle
	least, span float64   // gᵀy can lie from least to least + span
	// deals holds Σ pᵢ·ηᵢ, as each independent part of the pool estimates it.
	deals [][]float64
	// eta gives ηᵢ. The next call overwrites it.
	eta func(i int) []float64

	fit, trust float64 // the models' least R², and how far they are followed
	fallback   Fallback
	margins    bool // a model predicts a margin, so wary differs from variance
	// sparse says that a test has so seldom gone the rarer way that draws by
	// weight would hardly ever see it.
	sparse bool
}

// belief is a quantity's mean, and the variance of its error under two kinds of tail.
type belief struct{ mean, variance, wary float64 }

// stakes are weightᵢ·√varianceᵢ.
func stakes(weights, variance []float64) []float64 {
	stakes := make([]float64, len(weights))
	for i, weight := range weights {
		stakes[i] = weight * math.Sqrt(variance[i])
	}
	return stakes
}

// unusual is pᵢ·|gᵀηᵢ − typical|. For a rare risk that is weight × the chance of danger.
func (o *outlook) unusual() []float64 {
	unusual := make([]float64, len(o.mass))
	for i, mass := range o.mass {
		unusual[i] = mass * math.Abs(o.predicted[i]-o.typical)
	}
	return unusual
}

// look asks the models about a pool.
func (s *Sampler) look(ctx context.Context, p *pool, gradient []float64) (*outlook, error) {
	size := len(p.mass)
	o := &outlook{pool: p, gradient: gradient, predicted: make([]float64, size), variance: make([]float64, size), wary: make([]float64, size)}
	_, o.fit, o.fallback = s.models.describe()
	o.trust = s.models.trust()
	middle, err := s.believer(ctx, &pool{columns: learn.Columns(s.Source.Inputs(), [][]float64{s.Source.typical()}), mass: []float64{1}}, gradient)
	if err != nil {
		return nil, err
	}
	b, err := s.believer(ctx, p, gradient)
	if err != nil {
		return nil, err
	}
	least, most := s.models.evidence.Span(&s.Target, gradient)
	o.least, o.span = least, most-least
	o.margins, o.sparse = b.margins, s.models.sparse()
	o.eta = func(i int) []float64 {
		b.believe(i, false)
		return b.eta
	}
	known := make([][]float64, size)
	for i, run := range s.known {
		if run.Row > 0 && p.rows {
			o.known, known[run.Row-1] = append(o.known, run.Row-1), s.outcomes[i]
		}
	}

	// The masses of a space's pool sum to 1 only on average, so the sums are
	// taken around the typical η, which needs no estimate.
	o.typical, _ = middle.believe(0, false)
	for deal := range p.deals {
		sum := make([]float64, len(gradient))
		for i := deal * size / p.deals; i < (deal+1)*size/p.deals; i++ {
			eta := known[i]
			if eta != nil {
				o.predicted[i] = floats.Dot(gradient, eta)
			} else if eta = b.eta; p.mass[i] > 0 {
				o.predicted[i], o.variance[i] = b.believe(i, false)
				if o.wary[i] = o.variance[i]; b.margins {
					_, o.wary[i] = b.believe(i, true)
				}
			}
			for j := range sum {
				sum[j] += p.mass[i] * (eta[j] - middle.eta[j])
			}
		}
		o.deals = append(o.deals, floats.AddScaledTo(sum, middle.eta, float64(p.deals), sum))
	}
	return o, nil
}

// believer works out, candidate by candidate, the predicted outcome η and the
// variance of gᵀy around gᵀη.
type believer struct {
	target                   *importance.Target
	beliefs                  [][]belief // for each quantity, of each candidate
	margins                  bool       // a belief's two variances may differ
	gradient, values, y, eta []float64
}

func (s *Sampler) believer(ctx context.Context, p *pool, gradient []float64) (*believer, error) {
	size := len(gradient)
	b := &believer{target: &s.Target, gradient: gradient, values: make([]float64, len(s.Target.Quantities)), y: make([]float64, size), eta: make([]float64, size)}
	for i := range s.Target.Quantities {
		beliefs, err := s.beliefs(ctx, i, p)
		if err != nil {
			return nil, err
		}
		b.beliefs, b.margins = append(b.beliefs, beliefs), b.margins || s.models.of[i].OfMargin()
	}
	return b, nil
}

// believe averages y over every combination of mean ± sd of the quantities.
// That is exact for sums and products of independent quantities.
func (b *believer) believe(candidate int, wary bool) (predicted, variance float64) {
	if len(b.values) == 1 && len(b.y) == 1 { // y is the quantity itself
		belief, g := b.beliefs[0][candidate], b.gradient[0]
		if b.eta[0] = belief.mean; wary {
			return g * belief.mean, g * g * belief.wary
		}
		return g * belief.mean, g * g * belief.variance
	}
	var means, deviations [MostQuantities]float64
	for i := range b.values {
		belief := b.beliefs[i][candidate]
		if means[i], deviations[i] = belief.mean, math.Sqrt(belief.variance); wary {
			deviations[i] = math.Sqrt(belief.wary)
		}
	}
	b.target.Combine(means[:len(b.values)], b.eta)
	centre, corners := floats.Dot(b.gradient, b.eta), 1<<len(b.values)
	share, shift := 1/float64(corners), 0.0
	for corner := range corners {
		for i := range b.values {
			b.values[i] = means[i] + deviations[i]*float64(corner>>i&1*2-1)
		}
		b.target.Combine(b.values, b.y)
		off := -centre
		for j, y := range b.y {
			off += b.gradient[j] * y
		}
		shift, variance = shift+share*off, variance+share*off*off
	}
	return centre, max(0, variance-shift*shift)
}

// MostQuantities bounds the outputs and tests of one target.
const MostQuantities = 10
