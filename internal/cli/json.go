package cli

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/setting"
	"github.com/brakerisk/brakerisk/internal/words"
)

// document is a result, after the schema, the command and the settings.
type document[Result any] struct {
	Schema   int          `json:"schema"`
	Command  string       `json:"command"`
	Settings jsonSettings `json:"settings"`
	Result   Result       `json:",embed"`
}

// asJSON writes null for a figure that does not exist. Warnings are sentences, in English whatever the language.
func asJSON[Result any](d document[Result]) (string, error) {
	type fields importance.Estimate // so that its warnings are worded here
	english := present.Pen{Language: words.English}
	text, err := json.Marshal(d, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true),
		jsonv1.ReportErrorsWithLegacySemantics(true), // lets a result embed an Estimate, though that has a MarshalJSON
		json.WithMarshalers(json.JoinMarshalers(maths.NullForNaN, as(english.Say),
			as(func(e importance.Estimate) fields { return fields(e) }),
			as(func(w importance.Warning) string { return present.Warning(english, w) }))))
	return string(text) + "\n", err
}

// as writes the values of one type as those of another.
func as[From, To any](convert func(From) To) *json.Marshalers {
	return json.MarshalToFunc(func(out *jsontext.Encoder, value From) error {
		return json.MarshalEncode(out, convert(value))
	})
}

// jsonSettings are written as one object, in their order.
type jsonSettings setting.List

// jsonSettings lists those that are used. An extra one takes the place of its namesake.
func (c *command) jsonSettings() jsonSettings {
	list := slices.Clone(c.used)
	for _, extra := range c.output.extra {
		list = append(slices.DeleteFunc(list, func(s setting.Setting) bool { return s.Name == extra.Name }), extra)
	}
	return jsonSettings(list)
}

// MarshalJSONTo writes null for a setting that is not set.
func (list jsonSettings) MarshalJSONTo(out *jsontext.Encoder) error {
	out.WriteToken(jsontext.BeginObject) // the last token reports any failure
	for _, s := range list {
		out.WriteToken(jsontext.String(strings.ReplaceAll(s.Name, "-", "_")))
		switch text := s.Get(); {
		case text == "":
			out.WriteToken(jsontext.Null)
		case s.Kind == setting.Number:
			out.WriteToken(jsontext.Float(s.Value()))
		case s.Kind == setting.Switch:
			out.WriteToken(jsontext.Bool(text == "true"))
		case s.Names != nil:
			json.MarshalEncode(out, s.Names())
		default:
			out.WriteToken(jsontext.String(text))
		}
	}
	return out.WriteToken(jsontext.EndObject)
}
