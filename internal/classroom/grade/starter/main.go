// Run it with: go build -o mine FILE && brakerisk grade -- ./mine
package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
)

type input struct {
	Distribution    string
	Mean, SD, Shift float64
	Min             *float64
}

// The value of an input at the score z. Standard normal scores give real traffic.
func (in input) value(z float64) float64 {
	higher := math.Erfc(z/math.Sqrt2) / 2
	if in.Distribution == "exponential" {
		return in.Shift - in.Mean*math.Log(higher)
	} else if in.Min != nil { // A normal that is cut off at its mean.
		z = math.Sqrt2 * math.Erfcinv(max(higher, 1e-15))
	}
	return in.Mean + in.SD*z
}

func main() {
	var told struct {
		Inputs       []input
		Budget, Seed uint64
		Margins      []float64
	}
	stdin := json.NewDecoder(os.Stdin)
	stdin.Decode(&told)
	rng := rand.New(rand.NewPCG(told.Seed, 0))

	// YOUR IDEA GOES HERE: draw the scores elsewhere, and weigh each by real density / your density.
	scenarios, weights := make([][]float64, told.Budget), make([]float64, told.Budget)
	for i := range scenarios {
		weights[i] = 1
		for _, in := range told.Inputs {
			scenarios[i] = append(scenarios[i], in.value(rng.NormFloat64()))
		}
	}

	// Call this as often as you like, within the budget. A negative margin is a hit.
	json.NewEncoder(os.Stdout).Encode(map[string][][]float64{"simulate": scenarios})
	stdin.Decode(&told)

	n, mean, meanSquare := float64(len(weights)), 0.0, 0.0
	for i, w := range weights {
		if told.Margins[i] < 0 {
			mean, meanSquare = mean+w/n, meanSquare+w*w/n
		}
	}
	reach := 1.96 * math.Sqrt((meanSquare-mean*mean)/(n-1))
	fmt.Printf(`{"estimate": %g, "low": %g, "high": %g}`+"\n", mean, mean-reach, mean+reach)
}
