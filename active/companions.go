package active

import (
	"math"

	"github.com/brakerisk/brakerisk/internal/search"
)

// Bet is what a fresh draw gives the gambler: X − t = Weight·(y − t) + Shift.
type Bet struct {
	Weight float64 `json:"weight"` // u = φ/q
	Shift  float64 `json:"shift"`
}

// Fresh describes a round's fresh draws, which come from q = (1 − κ)·φ + κ·g.
type Fresh struct {
	Expected float64 `json:"expected"`        // how many there were to be, on average
	Aimed    float64 `json:"aimed,omitempty"` // κ
	Rise     float64 `json:"rise"`            // the largest that a Shift could have been
	Fall     float64 `json:"fall"`            // the same of −Shift
	// Outside counts the draws that their inputs put outside the subset, and which were not simulated.
	Outside int `json:"outside,omitempty"`
}

// The mean of so many companions adds little noise.
const companions = 8

// shift lets the model help each bet. For a fresh draw x, and its own companions x′
// from the mixture h, which are only predicted,
//
//	Shift = −u(x)·η′(x) + mean of w(x′)·η′(x′)
//
// With w = φ/h, both terms have the mean ∫ η′·φ, so X has the mean of y. And a failure that
// the model predicts is no surprise. η′ is η less the typical one, cut so that |w·η′| ≤ cap.
func (f *fresh) shift(aimed *search.Outlook) {
	trial, possible := f.trial, f.trial.Outcomes
	typical := min(max(trial.Expected(trial.Typical), possible.Low), possible.High)
	unusual := func(o *search.Outlook, i int) float64 {
		return min(max(o.Expected(o.Eta(i)), possible.Low), possible.High) - typical
	}
	// A large cap makes every bet smaller, and a small one cuts off more of the model. This lies
	// between the mean size of η′ and the range: 0.03 for a risk of 0.3%, and 0.75 for one of 25%.
	size := 0.0
	for i, mass := range trial.Mass {
		size += mass * math.Abs(unusual(trial, i))
	}
	cap := 2*size + math.Sqrt(size*(possible.High-possible.Low))/2
	cut := func(o *search.Outlook, i int) float64 {
		most := cap / max(o.Weight(i), tiny)
		return min(max(unusual(o, i), -most), most)
	}

	for i := range f.bets {
		f.bets[i].Shift = -f.bets[i].Weight * cut(f.drawn, i)
		for k := i * companions; k < (i+1)*companions; k++ {
			f.bets[i].Shift += aimed.Weight(k) * cut(aimed, k) / companions
		}
	}
	if cap > 0 {
		f.bounds.Rise = (typical-possible.Low)*f.bounds.heaviest() + cap
		f.bounds.Fall = (possible.High-typical)*f.bounds.heaviest() + cap
	}
}

// heaviest is the largest that u can be.
func (f Fresh) heaviest() float64 { return 1 / (1 - f.Aimed) }
