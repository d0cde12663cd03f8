package scenario_test

import (
	"fmt"

	"github.com/brakerisk/brakerisk/scenario"
)

func ExampleRisk() {
	car := scenario.Car{Reaction: 1.1, Mu: 0.7, Gravity: 9.81}
	fmt.Printf("%.3f%%\n", 100*scenario.Risk(car, scenario.Traffic{GapMin: 15, GapScale: 25, SpeedSD: 6}))
	// Output: 3.362%
}

// Scores of 0 give the median of each input.
func ExampleSpace() {
	speed, _ := scenario.Truncate(scenario.Normal{Mean: 20, SD: 6}, 10, 30)
	grip := scenario.NewChoice([]float64{0.25, 0.7}, []float64{1, 9})
	space, inputs := scenario.Space{Distributions: []scenario.Distribution{speed, grip}}, make([]float64, 2)
	space.At([]float64{0, 0}, inputs)
	fmt.Printf("%.1f\n", inputs)
	// Output: [20.0 0.7]
}

func ExampleNewTable() {
	table, ok := scenario.NewTable([]scenario.Input{{Name: "speed"}}, [][]float64{{10, 30}}, []float64{3, 1})
	fmt.Println(table.Mass, ok)
	// Output: [0.75 0.25] true
}
