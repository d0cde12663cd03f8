package journal

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
)

// Correction is the outputs of a run that were replaced, before and after.
type Correction struct {
	Row int          `json:"row"` // 0 for a reused run of a space
	Old sheet.Record `json:"old"`
	New sheet.Record `json:"new"`
}

// Corrections lists them run by run, with those that a reused run has had. To add an output is none.
func (j *Journal) Corrections() (list []Correction) {
	for _, run := range slices.Concat(j.Reused, j.order) {
		versions := append(slices.Clip(run.replaced), run.Results)
		for k, before := range run.replaced {
			c, after := Correction{Row: run.Number}, versions[k+1].Getter()
			for _, old := range before {
				now, kept := after(old.Name)
				if kept && now != old.Cell {
					c.Old, c.New = append(c.Old, old), append(c.New, sheet.Field{Name: old.Name, Cell: now})
				}
			}
			if c.Old != nil {
				list = append(list, c)
			}
		}
	}
	return list
}

// correct replaces a run's results. Later rounds on a table count a known row in
// their Base, with the y that it had then, so they change with it.
func (j *Journal) correct(run *Run, results sheet.Record) bool {
	before := run.Outputs
	run.replaced = append(run.replaced, run.Results)
	if !j.complete(run, results) {
		return false
	}
	j.mended, run.corrected = true, run.corrected || !floats.Same(before, run.Outputs)
	if run.Round < len(j.plans) {
		j.target = j.target.Centred(run.Outputs)
	}
	change := j.target.Outcome(run.Outputs)
	floats.Sub(change, j.target.Outcome(before))
	for _, plan := range j.plans[run.Round:] {
		if plan.Distinct && run.Row > 0 {
			floats.AddScaled(plan.Base, j.Source.Table.Mass[run.Row-1], change)
		}
	}
	return true
}
