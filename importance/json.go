// The page writes no figure as JSON, and this library would make it a tenth larger.
//go:build !page

package importance

import (
	"github.com/go-json-experiment/json"

	"github.com/brakerisk/brakerisk/internal/maths"
)

// MarshalJSON writes null for a figure that does not exist, since JSON has no NaN.
func (e Estimate) MarshalJSON() ([]byte, error) {
	type fields Estimate
	return json.Marshal(fields(e), json.WithMarshalers(maths.NullForNaN))
}
