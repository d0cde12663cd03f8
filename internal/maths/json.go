// The page writes no figure as JSON, and this library would make it a tenth larger.
//go:build !page

package maths

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// NullForNaN writes a number that is not finite as null.
var NullForNaN = json.MarshalToFunc(func(out *jsontext.Encoder, x float64) error {
	if !Finite(x) {
		return out.WriteToken(jsontext.Null)
	}
	return out.WriteToken(jsontext.Float(x))
})
