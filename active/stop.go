package active

// Reason says why a run has ended. It is empty while the run goes on.
type Reason string

// The reasons.
const (
	BudgetSpent  Reason = "budget"
	PrecisionMet Reason = "precision"
	Exhausted    Reason = "exhausted" // every unit is simulated
)

// Stop gives the reason to plan no further round, if there is one.
func (s *Sampler) Stop() Reason {
	switch {
	case s.population.finite() && len(s.known) == s.population.Size():
		return Exhausted
	case s.precise():
		return PrecisionMet
	case s.drawn >= s.settings.Budget:
		return BudgetSpent
	}
	return ""
}

// precise reports whether the goal is met on enough evidence. A small standard
// error from few draws, or from few hits, is most often luck.
func (s *Sampler) precise() bool {
	const fewestDraws = 50
	if s.settings.Goal.StdError == 0 || s.drawn < fewestDraws {
		return false
	}
	e := s.Estimate()
	if e.Unusual < Enough {
		return false
	}
	// The interval, with its t quantile, must be as narrow as a normal one at the goal.
	return e.StdError > 0 && (e.High-e.Low)/2 <= 1.96*s.settings.Goal.At(e.Value)
}
