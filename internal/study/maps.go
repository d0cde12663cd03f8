package study

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/scenario"
)

// Map shows what the sampler believed before one round, over a grid on the two
// inputs that matter most. Its values go row by row from the bottom left.
type Map struct {
	Round                    int // from 1
	X, Y                     Band
	Predicted, Doubt, Chance []float64 // gᵀη, √(gᵀΣg) and π, for each cell
}

// Band is an axis of a Map: a range of one input, cut into cells.
type Band struct {
	Input    int // −1 if the problem has no second input
	From, To float64
	Cells    int
}

// At is the value so many cells along.
func (b Band) At(cells float64) float64 { return b.From + (b.To-b.From)*cells/float64(b.Cells) }

func (b Band) cellOf(inputs []float64) int {
	if b.Input < 0 || math.IsNaN(inputs[b.Input]) {
		return 0
	}
	return min(max(int((inputs[b.Input]-b.From)/(b.To-b.From)*float64(b.Cells)), 0), b.Cells-1)
}

// Plane is the part of gap × speed that pictures show. It depends on the road
// alone, so that it stays put while the proposal moves.
func Plane(s settings.Settings) (gap, speed Band) {
	near := s.Prior.GapMin
	return Band{0, near, near + 4.4*s.Prior.GapScale, 88}, Band{1, 0, max(5*s.Prior.SpeedSD, 1.4*s.Car.SafeSpeed(near)), 60}
}

// Map surveys a round, from 1, of a method that has rounds.
func (run ActiveRun) Map(ctx context.Context, s settings.Settings, round int) (Map, error) {
	m, p := Map{Round: round}, run.Problem
	var runs []scenario.Run
	var mass []float64
	if x, y := run.Axes(); p.Table != nil {
		m.X, m.Y = bandOfRows(p.Table, x, y < 0), bandOfRows(p.Table, y, false)
		runs, mass = someRows(p.Table)
	} else {
		if m.X, m.Y = Plane(s); !p.OnTheRoad() {
			m.X, m.Y = run.bandOfSpace(x, 64), run.bandOfSpace(y, 48)
		}
		runs, mass = slice(p.Space, m.X, m.Y)
	}
	survey, chances := run.sampler.Survey(ctx, round-1, runs, mass)
	if ctx.Err() != nil {
		return m, ctx.Err()
	}
	cells := m.X.Cells * m.Y.Cells
	m.Predicted, m.Doubt, m.Chance = make([]float64, cells), make([]float64, cells), make([]float64, cells)
	masses := make([]float64, cells)
	for i, r := range runs {
		cell, eta, sd := m.CellOf(r.Inputs), survey.Predicted[i], max(survey.Doubt[i], survey.LongTailed[i])
		m.Predicted[cell], m.Doubt[cell] = m.Predicted[cell]+mass[i]*eta, m.Doubt[cell]+mass[i]*sd
		m.Chance[cell], masses[cell] = m.Chance[cell]+chances[i], masses[cell]+mass[i]
	}
	floats.Div(m.Predicted, masses)
	floats.Div(m.Doubt, masses)
	if p.Table == nil && p.Target.IsPlainRate() {
		m.doubtBoundary()
	}
	return m, nil
}

// CellOf is the place of a scenario among the values.
func (m Map) CellOf(inputs []float64) int { return m.Y.cellOf(inputs)*m.X.Cells + m.X.cellOf(inputs) }

// doubtBoundary marks the cells between which the chance of a hit crosses ½. The doubt there is
// √(½·½), but a good model's band of doubt is so thin that it misses the middle of every cell.
func (m Map) doubtBoundary() {
	for cell, chance := range m.Predicted {
		neighbours := []int{cell + m.X.Cells}
		if (cell+1)%m.X.Cells > 0 {
			neighbours = append(neighbours, cell+1)
		}
		for _, other := range neighbours {
			if other < len(m.Predicted) && (chance-0.5)*(m.Predicted[other]-0.5) < 0 {
				m.Doubt[cell], m.Doubt[other] = max(m.Doubt[cell], 0.5), max(m.Doubt[other], 0.5)
			}
		}
	}
}

// bandOfRows gives each value of a grid its own cell.
func bandOfRows(table *scenario.Table, input int, alone bool) Band {
	if input < 0 {
		return Band{input, 0, 1, 1}
	}
	values := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(table.Columns[input]))), math.IsNaN)
	if len(values) < 2 {
		return Band{input, 0, 1, 1}
	}
	low, high, cells := values[0], values[len(values)-1], 20
	if alone {
		cells = 100
	}
	if len(values) > 2*cells {
		return Band{input, low, high, cells}
	}
	half := (high - low) / float64(len(values)-1) / 2
	return Band{input, low - half, high + half, len(values)}
}

func someRows(table *scenario.Table) (runs []scenario.Run, mass []float64) {
	const most = 60_000
	for row, m := range table.Mass {
		// Multiples of the golden ratio pick evenly, and keep in step with no grid.
		if _, luck := math.Modf(float64(row) * math.Phi); m > 0 && luck*float64(len(table.Mass)) < most {
			run := scenario.Run{Inputs: make([]float64, len(table.Inputs))}
			table.Fill(&run, row+1)
			runs, mass = append(runs, run), append(mass, m)
		}
	}
	return runs, mass
}

// bandOfSpace reaches the edges of an input, and the likeliest hits.
func (run ActiveRun) bandOfSpace(input, cells int) Band {
	if input < 0 {
		return Band{input, 0, 1, 1}
	}
	d := run.Problem.Space.Distributions[input]
	if levels := len(run.Problem.Space.Inputs[input].Levels); levels > 0 {
		return Band{input, -0.5, float64(levels) - 0.5, levels}
	}
	reach := 3.5
	for _, hit := range run.Likeliest {
		reach = max(reach, min(math.Abs(scenario.ScoreAt(d, hit.Inputs[input]))+1, 9))
	}
	low, high := min(d.At(-reach), d.At(reach)), max(d.At(-reach), d.At(reach))
	if low == high {
		return Band{input, low - 1, high + 1, 1}
	}
	return Band{input, low, high, cells}
}

// slice lays the grid through the middle of all other inputs.
func slice(space *scenario.Space, x, y Band) (runs []scenario.Run, mass []float64) {
	masses := func(b Band) (masses []float64) {
		if b.Input < 0 {
			return []float64{1}
		}
		for cell := range b.Cells {
			from, to := scenario.ScoreAt(space.Distributions[b.Input], b.At(float64(cell))), scenario.ScoreAt(space.Distributions[b.Input], b.At(float64(cell+1)))
			masses = append(masses, max(scenario.Below(to)-scenario.Below(from), scenario.Below(-from)-scenario.Below(-to), 1e-100))
		}
		return masses
	}
	middle, across := make([]float64, len(space.Inputs)), masses(x)
	space.At(make([]float64, len(middle)), middle)
	for row, up := range masses(y) {
		for column, along := range across {
			inputs := slices.Clone(middle)
			if inputs[x.Input] = x.At(float64(column) + 0.5); y.Input >= 0 {
				inputs[y.Input] = y.At(float64(row) + 0.5)
			}
			runs, mass = append(runs, scenario.Run{Inputs: inputs}), append(mass, up*along)
		}
	}
	return runs, mass
}

// survey maps the first round with a model and the last, for a report with
// pictures. That fits the models again, which takes too long on a large table.
func (run *ActiveRun) survey(ctx context.Context, s settings.Settings) error {
	last := len(run.Rounds)
	for _, round := range slices.Compact([]int{min(2, last), last}) {
		if round < 2 || run.Problem.Table != nil && run.Problem.Source.Size() > 200_000 {
			break
		}
		m, err := run.Map(ctx, s, round)
		if err != nil {
			return err
		}
		run.Maps = append(run.Maps, m)
	}
	return nil
}

// MeanDoubt is that within a range of the first input, and that outside it.
func (m Map) MeanDoubt(from, to float64) (inside, outside float64) {
	within, beyond := make([]float64, len(m.Doubt)), make([]float64, len(m.Doubt))
	for cell := range m.Doubt {
		x := m.X.At(float64(cell%m.X.Cells) + 0.5)
		if from < x && x < to {
			within[cell] = 1
		} else {
			beyond[cell] = 1
		}
	}
	return stat.Mean(m.Doubt, within), stat.Mean(m.Doubt, beyond)
}
