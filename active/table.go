package active

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/scenario"
)

// Table is the source whose pool is always the rows of a table.
type Table struct {
	table       scenario.Table
	rows        pool
	low, width  []float64 // of each input
	middle      []float64
	lighterThan []float64 // [m] is the mass outside the m heaviest rows
}

// NewTable prepares a table for sampling.
func NewTable(table scenario.Table) *Table {
	t := &Table{table: table, rows: pool{columns: table.Columns, mass: table.Mass, rows: true, deals: 1}}
	for row, mass := range table.Mass {
		if mass > 0 {
			t.rows.order = append(t.rows.order, int32(row))
		}
	}
	t.measureInputs()
	t.sortAlongZ()
	t.lighterThan = slices.Sorted(slices.Values(table.Mass))
	floats.CumSum(t.lighterThan, t.lighterThan)
	slices.Reverse(t.lighterThan)
	return t
}

// Inputs implements Source.
func (t *Table) Inputs() []scenario.Input { return t.table.Inputs }

// Size counts the rows that have any weight.
func (t *Table) Size() int { return len(t.rows.order) }

func (t *Table) poolSize() int                                    { return len(t.rows.mass) }
func (t *Table) typical() []float64                               { return t.middle }
func (t *Table) pool(importance.Mixture, stage, *rand.Rand) *pool { return &t.rows }

func (t *Table) aim(importance.Mixture, func(*pool) (*outlook, error), *rand.Rand) (importance.Mixture, error) {
	return nil, nil
}

// rarity goes by weight, and among equal weights by how far out the row lies.
func (t *Table) rarity(run scenario.Run) float64 {
	mass := t.rows.mass[run.Row-1]
	return -2*math.Log(mass) + 1e-6*math.Log(t.rows.edge[run.Row-1]/mass)
}

func (t *Table) edge(run scenario.Run, _ float64) float64 { return t.rows.edge[run.Row-1] }

func (t *Table) unknown(draws int) float64 {
	return max(t.lighterThan[min(draws, len(t.lighterThan)-1)], 1e-15)
}

// measureInputs finds each input's range and median, and how far out each row
// lies: by the normal score of its rank or, for a category, by its rarity.
func (t *Table) measureInputs() {
	const ranks = 4096
	var sample []int // rows at even steps of the cumulative mass
	sum := 0.0
	for row, mass := range t.rows.mass {
		for sum += mass; float64(len(sample))+0.5 < sum*ranks; {
			sample = append(sample, row)
		}
	}
	squareOfRank := make([]float64, 2*len(sample)+1)
	for i := range squareOfRank {
		squareOfRank[i] = math.Pow(scenario.ScoreOf((float64(i)+1)/float64(len(squareOfRank)+1)), 2)
	}
	squares, values := make([]float64, len(t.rows.mass)), make([]float64, len(sample))
	for j, column := range t.table.Columns {
		for i, row := range sample {
			values[i] = column[row]
		}
		slices.Sort(values)
		low, high := math.Inf(1), math.Inf(-1)
		for _, row := range t.rows.order {
			value := column[row]
			if math.IsNaN(value) {
				continue
			}
			low, high = min(low, value), max(high, value)
			from := sort.SearchFloat64s(values, value)
			to := from
			if from < len(values) && values[from] == value {
				to = sort.Search(len(values), func(i int) bool { return values[i] > value })
			}
			if t.table.Inputs[j].Categorical {
				squares[row] -= 2 * math.Log(float64(to-from+1)/ranks)
			} else {
				squares[row] += squareOfRank[from+to]
			}
		}
		t.low, t.width, t.middle = append(t.low, low), append(t.width, cmp.Or(high-low, 1)), append(t.middle, values[len(values)/2])
	}
	t.rows.edge = squares
	for row, mass := range t.rows.mass {
		t.rows.edge[row] = mass * widened(squares[row], len(t.low))
	}
}

// scaled places one input of one row in [0, 1].
func (t *Table) scaled(row int32, input int) float64 {
	if value := t.table.Columns[input][row]; !math.IsNaN(value) {
		return (value - t.low[input]) / t.width[input]
	}
	return 0
}

// sortAlongZ sorts the rows by the interleaved bits of their inputs. Draws spread
// along this order are spread over the inputs, whatever the table's order.
func (t *Table) sortAlongZ() {
	width := min(len(t.low), 32)
	bits := min(64/width, 32)
	keys, steps := make([]uint64, len(t.rows.mass)), make([]uint64, width)
	for _, row := range t.rows.order {
		for j := range steps {
			steps[j] = min(uint64(math.Ldexp(t.scaled(row, j), bits)), 1<<bits-1)
		}
		for bit := bits - 1; bit >= 0; bit-- {
			for _, step := range steps {
				keys[row] = keys[row]<<1 | step>>bit&1
			}
		}
	}
	slices.SortFunc(t.rows.order, func(a, b int32) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), cmp.Compare(a, b)) })
}

// scouts takes rows one by one, each the farthest from those before it. They
// are taken for sure, so they count only for themselves.
func (t *Table) scouts(count int, rng *rand.Rand) (draws []Draw) {
	const mostRows = 200_000 // of a larger table, every few rows are enough to choose from
	var rows []int32
	for i := 0; i < t.Size(); i += 1 + t.Size()/mostRows {
		rows = append(rows, t.rows.order[i])
	}
	nearest := slices.Repeat([]float64{math.Inf(1)}, len(rows))
	for next := rng.IntN(len(rows)); len(draws) < count; next = floats.MaxIdx(nearest) {
		taken := rows[next]
		draws = append(draws, Draw{Run: t.rows.run(int(taken)), Mass: t.rows.mass[taken], Chance: 1, Scout: true})
		distances := make([]float64, len(rows))
		for j, input := range t.table.Inputs {
			from := t.scaled(taken, j)
			for i, row := range rows {
				if apart := t.scaled(row, j) - from; !input.Categorical {
					distances[i] += apart * apart
				} else if apart != 0 {
					distances[i]++
				}
			}
		}
		for i, distance := range distances {
			nearest[i] = min(nearest[i], distance)
		}
		nearest[next] = -1
	}
	return draws
}
