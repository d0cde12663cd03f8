package present

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

// JSON writes a result. A figure that does not exist is null, and warnings are
// sentences, in English whatever the language.
func JSON[Result any](result Result) (string, error) {
	p := Presenter{Language: words.English}
	text, err := json.Marshal(result, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true), json.Deterministic(true), json.WithMarshalers(json.JoinMarshalers(
		json.MarshalToFunc(func(out *jsontext.Encoder, x float64) error {
			if !finite(x) {
				return out.WriteToken(jsontext.Null)
			}
			return out.WriteToken(jsontext.Float(x))
		}),
		asText(p.Warning), asText(p.claim), asText(p.reasons), asText(p.Say),
	)))
	return string(text) + "\n", err
}

func asText[T importance.Warning | study.Claim | study.Reasons | words.Message](say func(T) string) *json.Marshalers {
	return json.MarshalToFunc(func(out *jsontext.Encoder, value T) error { return out.WriteToken(jsontext.String(say(value))) })
}
