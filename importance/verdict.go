package importance

// Side says where the value has been shown to lie, against a limit.
type Side string

// The sides.
const (
	Below     Side = "below"
	Above     Side = "above"
	Undecided Side = "undecided"
)

// Verdict holds the target against a limit. Its Side is where its Interval lies, which has
// a proof, so it is wrong at most one time in twenty.
type Verdict struct {
	Limit float64 `json:"value"`
	Side  Side    `json:"verdict"`
	// MoreRuns is about how many it would take to decide. It is NaN if the runs cannot tell,
	// and infinite if none would do.
	MoreRuns float64 `json:"more_runs"`
	IfSmooth bool    `json:"if_smooth"` // never: no verdict rests on the narrow interval
	// Interval is the cautious one, widened by a table's own error where that is allowed for.
	Interval
	// EqualRows is then how many rows of equal weight the table counts as.
	EqualRows float64 `json:"equal_rows,omitzero"`
	// Retried counts the runs whose outcome it takes to be unknown, since an attempt failed.
	Retried int `json:"retried"`
}
