package active

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/scenario"
)

// Audit is the variance that a round's total really has, worked out from outcomes that no
// sampler may see. It is given how often the round expects to draw each candidate.
type Audit func(o *search.Outlook, chances []float64) (variance float64)

// audited is a design that shows each round to an audit, and draws as it would without one.
type audited struct {
	Design
	audit     Audit
	variances []float64
}

func (a *audited) start(o *search.Outlook, chances []float64) Plan {
	a.variances = append(a.variances, a.audit(o, chances))
	return a.Design.start(o, chances)
}

// RunAudited is Run, and gives the estimate's true standard error, √(Σ aₖ²·Vₖ). That has far
// less luck in it than an error over many seeds, most of which lies in a few heavy draws.
func (s *Sampler) RunAudited(ctx context.Context, simulate scenario.Simulator, audit Audit) (float64, error) {
	a := &audited{Design: s.Design, audit: audit}
	s.Design = a
	err := s.Run(ctx, simulate)
	if err != nil {
		return math.NaN(), err
	}
	shares := a.shares(s.rounds)
	floats.Mul(shares, shares)
	return math.Sqrt(floats.Dot(shares, a.variances)), nil
}

// Chances are the π that the design would give an outlook.
func (d Classic) Chances(o *search.Outlook) []float64 { return o.Mix(d.parts(o)...) }
