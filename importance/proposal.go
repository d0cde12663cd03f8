package importance

import "github.com/brakerisk/brakerisk/scenario"

// Distribution can say how dense it is at a point.
type Distribution interface {
	Density(x []float64) scenario.Density
}

// Proposal is a distribution that is drawn from in place of the prior.
type Proposal interface {
	Drawer
	Distribution
}

// Weight is the likelihood ratio w = prior density / proposal density: how much
// more often x really occurs than it is drawn.
func Weight(prior, proposal Distribution, x []float64) scenario.Density {
	return prior.Density(x).Over(proposal.Density(x))
}
