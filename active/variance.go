package active

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/importance"
)

// Variance is an estimator of the variance of the estimate.
type Variance int

const (
	// WithinRounds, the design variance, adds up the spread of the terms in each round.
	WithinRounds Variance = iota
	// Martingale uses the spread between the rounds' estimates. Before there are
	// MartingaleRounds of them, the design variance stands in.
	Martingale
	// Bootstrap resamples the draws, each with its own term.
	Bootstrap
)

// MartingaleRounds is the fewest rounds that the martingale estimator accepts.
const MartingaleRounds = 20

func (v Variance) String() string { return [...]string{"design", "martingale", "bootstrap"}[v] }

// stdError is √(gᵀΨg), with the degrees of freedom of its t quantile. Ψ is a sum
// of squares of deviations d.
//
// When the model is nearly right, a few draws hold all the observed variance,
// and it is usually too small. So the degrees of freedom are only twice the
// number of deviations that matter, (Σd²)²/Σd⁴, and the variance that the model
// foresaw joins in as one more of them.
func (s *Sampler) stdError(rounds []Round, t []float64, estimator Variance) (stdError, freedom float64) {
	shares, gradient := s.Design.shares(rounds), s.Target.Gradient(t)
	var deviations [][]float64
	foreseen := 0.0
	for k := range rounds {
		if foreseen += shares[k] * shares[k] * rounds[k].Forecast; estimator == Martingale && len(rounds) >= MartingaleRounds {
			deviations = append(deviations, rounds[k].fromPooled(shares[k], t))
		} else if shares[k] > 0 {
			deviations = append(deviations, rounds[k].deviations(shares[k], t, gradient)...)
		}
	}
	sizes := along(gradient, deviations)
	observed, count := floats.Norm(sizes, 2), 1.0
	if observed > 0 {
		count = math.Pow(observed/floats.Norm(sizes, 4), 4)
	}
	if estimator == Bootstrap {
		observed = s.bootstrap(deviations, t, len(rounds))
	}
	if !importance.Finite(count) {
		count = 1
	}
	return math.Hypot(observed, math.Sqrt(foreseen/(count+1))), max(1, min(2*count, float64(len(deviations)-1)))
}

func along(gradient []float64, deviations [][]float64) []float64 {
	sizes := make([]float64, len(deviations))
	for i, d := range deviations {
		sizes[i] = floats.Dot(gradient, d)
	}
	return sizes
}

// deviations returns vectors d with Σ d·dᵀ = aₖ²·Sₖ/nₖ: each draw's term less the
// mean of its round, and each deal of the pool less the mean of the deals.
//
// A round that is farther from the others than its own spread allows has missed
// something that they found, as a pilot with no hit has. Then that distance
// counts too, as it does for a lone draw, which has no spread.
func (r *Round) deviations(share float64, t, gradient []float64) (deviations [][]float64) {
	mean, total, count := make([]float64, len(t)), 0.0, 0.0
	for i, d := range r.Draws {
		if left := r.uncertain(d.Chance); left > 0 && !d.Scout {
			floats.AddScaled(mean, left, r.term(i))
			total, count = total+left, count+1
		}
	}
	for i, d := range r.Draws {
		if count > 1 && !d.Scout {
			deviation := r.term(i)
			floats.AddScaled(deviation, -1/total, mean)
			floats.Scale(share*math.Sqrt(r.uncertain(d.Chance)*count/(count-1)), deviation)
			deviations = append(deviations, deviation)
		}
	}
	deviations = append(deviations, r.dealDeviations(share)...)
	apart := r.fromPooled(share, t)
	if own := floats.Norm(along(gradient, deviations), 2); count > 0 && math.Abs(floats.Dot(gradient, apart)) > 4*own {
		deviations = append(deviations, apart)
	}
	return deviations
}

func (r *Round) dealDeviations(share float64) (deviations [][]float64) {
	deals := float64(len(r.Deals))
	for _, deal := range r.Deals {
		deviation := floats.SubTo(make([]float64, len(deal)), deal, r.Base)
		deviations = append(deviations, floats.ScaleTo(deviation, share/math.Sqrt(deals*(deals-1)), deviation))
	}
	return deviations
}

// fromPooled is aₖ·(t̂ₖ − t̂), enlarged because t̂ leans towards t̂ₖ by aₖ.
func (r *Round) fromPooled(share float64, t []float64) []float64 {
	deviation := floats.SubTo(make([]float64, len(t)), r.totals, t)
	floats.Scale(share/math.Sqrt(max(1-share, 1e-9)), deviation)
	return deviation
}

// bootstrap is the standard deviation of h over resamples of the deviations.
func (s *Sampler) bootstrap(deviations [][]float64, t []float64, round int) float64 {
	rng := s.stream(forBootstrap, round)
	values := make([]float64, 400)
	for b := range values {
		resampled := slices.Clone(t)
		for range deviations {
			floats.Add(resampled, deviations[rng.IntN(len(deviations))])
		}
		values[b] = s.Target.Value(resampled)
	}
	return stat.StdDev(values, nil)
}

// VarianceView is the uncertainty according to one estimator of the variance.
type VarianceView struct {
	Name     string  `json:"name"`
	StdError float64 `json:"std_error"`
	importance.Interval
}

// Variances lists the estimators that apply. It warns if one's standard error
// alone exceeds the half-width that another's would give.
func (s *Sampler) Variances() (views []VarianceView, warnings []importance.Warning) {
	largest, least, narrowest := 0.0, math.Inf(1), math.Inf(1)
	for _, variance := range []Variance{WithinRounds, Martingale, Bootstrap} {
		if variance == Martingale && len(s.rounds) < MartingaleRounds || variance == WithinRounds && s.Batch == 1 || s.Stop() == Exhausted {
			continue
		}
		if e := s.EstimateAfter(len(s.rounds), variance); importance.Finite(e.StdError) {
			views = append(views, VarianceView{variance.String(), e.StdError, e.Interval})
			largest, least, narrowest = max(largest, e.StdError), min(least, e.StdError), min(narrowest, max(e.High-e.Value, e.Value-e.Low))
		}
	}
	if largest > max(narrowest, 1.5*least) {
		warnings = []importance.Warning{{Kind: importance.VariancesDisagree, Figure: largest / least}}
	}
	return views, warnings
}
