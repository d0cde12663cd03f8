package learn

import "math"

// observation is what a run tells a Gaussian process: a value, with a variance on top
// of the noise σ₀².
//
// Far values are trusted less: a margin g has the variance κ²·g². A censored run tells
// only its sign. Expectation propagation (Rasmussen and Williams, section 3.6) turns
// that into a pseudo-value and a variance, which have the same effect.
type observation struct {
	value, variance float64
	sign            float64 // ±1 if the run is censored, else 0
}

func censored(sign float64) observation { return observation{sign, 1, sign} }

func observations(s Sample, kappa float64) (runs []observation) {
	for i, y := range s.Y {
		switch {
		case s.Censored[i]:
			runs = append(runs, censored(y))
		case s.Signed:
			runs = append(runs, observation{y, square(kappa * y), 0})
		default:
			runs = append(runs, observation{y, 0, 0})
		}
	}
	return runs
}

// All pseudo-values move at once, so each goes only part of the way, or they would swing.
const sweeps, damping = 4, 0.85

// propagate conditions on the runs, and moves the pseudo-values until they agree.
func (p *posterior) propagate(runs []observation) []Prediction {
	for sweep := 0; ; sweep++ {
		heldOut, moved := p.condition(runs), false
		for i, run := range runs {
			if sweep == 0 && run.overruled(heldOut[i]) {
				runs[i] = censored(math.Copysign(1, run.value))
			}
			if runs[i].sign != 0 && sweep < sweeps {
				runs[i].update(heldOut[i])
				moved = true
			}
		}
		if !moved {
			return heldOut
		}
	}
}

// overruled reports whether a far value is so distrusted that the other runs give it
// the wrong sign. That is how a new kind of failure looks, so its sign must count in full.
func (o observation) overruled(others Prediction) bool {
	return o.sign == 0 && o.value*others.Mean < 0 && o.variance > others.Variance
}

// update moves towards the pseudo-value that would turn the prediction from the
// other runs into that prediction cut at 0.
func (o *observation) update(others Prediction) {
	const leastShrink = 1e-9 // a sign that was never in doubt tells next to nothing
	sd := math.Sqrt(others.Variance)
	shift, shrink := cutNormal(o.sign * others.Mean / sd)
	shrink = max(shrink, leastShrink)
	value, variance := others.Mean+o.sign*sd*shift/shrink, others.Variance*(1/shrink-1)

	kept, added := (1-damping)/o.variance, damping/variance
	o.variance = 1 / (kept + added)
	o.value = (kept*o.value + added*value) * o.variance
}
