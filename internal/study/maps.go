package study

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
	"github.com/brakerisk/brakerisk/tables"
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

// Plane is the picture of a problem on the road.
type Plane struct {
	Gap, Speed Band
	// Figure is the plane with its danger, and no draws.
	Figure    func(words.Language) tables.Figure
	BlindSpot []float64 // its middle, if there is one
}

// Map surveys a round, from 1, of a method that has rounds. It means nothing once ctx has ended.
func (run ActiveRun) Map(ctx context.Context, round int) Map {
	m := Map{Round: round}
	var runs []scenario.Run
	var mass []float64
	const across, up = 64, 48 // cells
	x, y := run.Axes()
	switch {
	case run.Table != nil:
		m.X, m.Y = bandOfRows(run.Table, x, y < 0), bandOfRows(run.Table, y, false)
		runs, mass = SomeRows(run.Table)
	case run.OnTheRoad():
		m.X, m.Y = run.Plane.Gap, run.Plane.Speed
	default:
		m.X, m.Y = run.bandOfSpace(x, across), run.bandOfSpace(y, up)
	}
	if run.Space != nil {
		runs, mass = slice(run.Space, m.X, m.Y)
	}
	survey, chances := run.sampler.Survey(ctx, round-1, runs, mass)
	cells := m.X.Cells * m.Y.Cells
	m.Predicted, m.Doubt, m.Chance = make([]float64, cells), make([]float64, cells), make([]float64, cells)
	masses := make([]float64, cells)
	for i, r := range runs {
		cell := m.CellOf(r.Inputs)
		m.Predicted[cell] += mass[i] * survey.Predicted[i]
		m.Doubt[cell] += mass[i] * max(survey.Doubt[i], survey.LongTailed[i])
		m.Chance[cell] += chances[i]
		masses[cell] += mass[i]
	}
	floats.Div(m.Predicted, masses)
	floats.Div(m.Doubt, masses)
	if run.Table == nil && run.Target.IsPlainRate() && !run.Method.Cheats {
		m.thickenBoundary(masses)
	}
	return m
}

// CellOf is the place of a scenario among the values.
func (m Map) CellOf(inputs []float64) int { return m.Y.cellOf(inputs)*m.X.Cells + m.X.cellOf(inputs) }

// thickenBoundary marks the cells between which the chance of a hit crosses ½. A good model's band
// of doubt is so thin that it misses the middle of nearly every cell. But the doubt within it is √(½·½),
// and its draws fall all along it: some by mass and some evenly, so about by the root of the mass.
func (m Map) thickenBoundary(masses []float64) {
	const half = 0.5
	on := make([]float64, len(masses))
	for cell, chance := range m.Predicted {
		neighbours := []int{cell + m.X.Cells}
		if (cell+1)%m.X.Cells > 0 {
			neighbours = append(neighbours, cell+1)
		}
		for _, other := range neighbours {
			if other < len(on) && (chance-half)*(m.Predicted[other]-half) < 0 {
				on[cell], on[other] = 1, 1
			}
		}
	}
	for cell, mass := range masses {
		masses[cell] = math.Sqrt(mass)
	}
	perMass := floats.Dot(on, m.Chance) / floats.Dot(on, masses)
	for cell := range on {
		if on[cell] > 0 {
			m.Doubt[cell], m.Chance[cell] = max(m.Doubt[cell], half), perMass*masses[cell]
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

// SomeRows picks at most so many that a picture of them is quick.
func SomeRows(table *scenario.Table) (runs []scenario.Run, mass []float64) {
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
	d := run.Space.Distributions[input]
	if levels := len(run.Space.Inputs[input].Levels); levels > 0 {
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
			from := scenario.ScoreAt(space.Distributions[b.Input], b.At(float64(cell)))
			to := scenario.ScoreAt(space.Distributions[b.Input], b.At(float64(cell+1)))
			masses = append(masses, max(scenario.Below(to)-scenario.Below(from),
				scenario.Below(-from)-scenario.Below(-to), 1e-100))
		}
		return masses
	}
	middle, across := make([]float64, len(space.Inputs)), masses(x)
	space.At(make([]float64, len(middle)), middle)
	for row, up := range masses(y) {
		for column, along := range across {
			inputs := slices.Clone(middle)
			inputs[x.Input] = x.At(float64(column) + 0.5)
			if y.Input >= 0 {
				inputs[y.Input] = y.At(float64(row) + 0.5)
			}
			runs, mass = append(runs, scenario.Run{Inputs: inputs}), append(mass, up*along)
		}
	}
	return runs, mass
}

// survey maps the first round with a model and the last, for a report with
// pictures. That fits the models again, which takes too long on a large table.
func (run *ActiveRun) survey(ctx context.Context) {
	const mostRows = 200_000
	last := len(run.Rounds)
	if last < 2 || run.Table != nil && run.Source.Size() > mostRows {
		return
	}
	for _, round := range slices.Compact([]int{2, last}) {
		run.Maps = append(run.Maps, run.Map(ctx, round))
	}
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
