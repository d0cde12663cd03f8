// Package scenario is what can happen: distributions, a space or a table of
// inputs, and the built-in worlds with their physics and exact risks. Units are
// metres and seconds unless a name says otherwise.
package scenario

import "context"

// Input is one thing that is known of a scenario before it is simulated.
type Input struct {
	Name, Unit string
	// Categorical says that its values are labels with no order.
	Categorical bool
	// Levels, if set, are the texts that the values 0, 1, … stand for.
	Levels []string
}

// Column is the values that an input, or an output, has in the rows of a table.
type Column struct {
	Input
	Values []float64
}

// Run is one scenario on its way through a simulator.
type Run struct {
	Row     int       // of a table, from 1; 0 for a scenario that is new
	Inputs  []float64 // NaN where an input does not apply
	Outputs []float64 // those that the target reads; NaN where one is missing
	// Retried says that an attempt has failed. That may have been the very failure that
	// is sought, so a proof takes the outcome to be unknown. The simulator sets it.
	Retried bool
	// Others are the numbers that the simulator gave besides, if it sets them. They only train the models.
	Others []Output
}

// Output is a number that a simulator gave, under its name.
type Output struct {
	Name  string
	Value float64
}

// Simulator fills in the Outputs of a batch of runs, which have their length
// already. It is a black box: a sampler learns of the world in no other way.
type Simulator func(context.Context, []Run) error

// NewRuns makes room for count runs.
func NewRuns(count, inputs, outputs int) []Run {
	runs, room := make([]Run, count), make([]float64, count*(inputs+outputs))
	for i := range runs {
		runs[i].Inputs, room = room[:inputs:inputs], room[inputs:]
		runs[i].Outputs, room = room[:outputs:outputs], room[outputs:]
	}
	return runs
}
