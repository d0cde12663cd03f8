package active

import "gonum.org/v1/gonum/floats"

// Enough is how many simulations a denominator, or the rarer side of a rate,
// needs before it is relied on.
const Enough = 10

// Evidence counts what the simulations have shown.
type Evidence struct {
	Simulations int
	InSubset    int  // those that add to the denominator; all, if there is none
	NonZero     int  // those of them whose first quantity is not 0: a rate's hits
	Unusual     int  // those of them that differ from the majority: a rate's rarer side
	Varies      bool // they are not all alike
	// Probability says that the target is a rate, or the mean of an outcome that
	// has been 0, 1 and nothing else.
	Probability bool
}

func (s *Sampler) evidence(simulations int) Evidence {
	e := Evidence{Simulations: simulations}
	inSubset := func(y []float64) bool { return s.target.linear() || y[len(y)-1] != 0 }
	// Boyer and Moore's vote finds the majority, if there is one.
	var majority []float64
	lead, binary := 0, true
	for _, y := range s.outcomes[:simulations] {
		if !inSubset(y) {
			continue
		}
		if lead == 0 {
			majority = y
		}
		if lead--; floats.Equal(y, majority) {
			lead += 2
		}
		if e.InSubset++; y[0] != 0 {
			e.NonZero, binary = e.NonZero+1, binary && y[0] == 1
		}
	}
	for _, y := range s.outcomes[:simulations] {
		if inSubset(y) && !floats.Equal(y, majority) {
			e.Unusual++
		}
	}
	e.Varies = e.Unusual > 0
	e.Probability = s.target.rate || s.target.mean && binary && e.Varies
	return e
}
