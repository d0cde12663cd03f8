package present

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

// JSON writes a result. A figure that does not exist is null, and warnings are
// sentences, in English whatever the language.
func JSON[Result any](result Result) (string, error) {
	p := Presenter{Language: words.English}
	type fields importance.Estimate // so that its warnings are worded here
	estimates := json.MarshalToFunc(func(out *jsontext.Encoder, e importance.Estimate) error { return json.MarshalEncode(out, fields(e)) })
	text, err := json.Marshal(result, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true), json.Deterministic(true),
		jsonv1.ReportErrorsWithLegacySemantics(true), // lets a result embed an Estimate, though that has a MarshalJSON
		json.WithMarshalers(json.JoinMarshalers(maths.NullForNaN, estimates, asText(p.Warning), asText(p.claim), asText(p.reasons), asText(p.Say))))
	return string(text) + "\n", err
}

func asText[T importance.Warning | study.Claim | study.Reasons | words.Message](say func(T) string) *json.Marshalers {
	return json.MarshalToFunc(func(out *jsontext.Encoder, value T) error { return out.WriteToken(jsontext.String(say(value))) })
}
