package web

import (
	"html/template"
	"net/http"
	"slices"
	"strconv"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

var pageTemplate = template.Must(template.ParseFS(files, "page.html"))

type pageData struct {
	words.Language
	view
	View    string
	Fields  []field // the settings: hidden inputs, which the controls write to
	Sliders []slider
	Presets []preset
	Steps   int
}

type field struct{ Name, Value, Default string }

type slider struct {
	field
	Label, Min, Max, Step string
	Log                   bool // it moves the power of ten
}

type preset struct {
	Label, Sets string
	Options     []option
}

type option struct{ Label, Value string }

// page serves the whole page, with its first view already in place.
func (s *server) page(w http.ResponseWriter, r *http.Request) {
	q := s.parse(r)
	result, status := s.compute(r.Context(), q)
	l := q.language
	data := pageData{Language: l, view: result, View: q.view, Steps: study.LessonSteps}
	for _, setting := range offered {
		if setting.Replaces == "" {
			data.Fields = append(data.Fields, field{setting.Name, setting.Get(q.settings), setting.Get(study.Defaults())})
		}
	}
	data.Fields = append(data.Fields, field{"view", q.view, views[0]}, field{"round", strconv.Itoa(q.round), "1"}, field{"lang", string(l), ""})
	named := func(name string) field {
		return data.Fields[slices.IndexFunc(data.Fields, func(f field) bool { return f.Name == name })]
	}
	data.Sliders = []slider{
		{named("reaction"), l.T("Reaction time (s)"), "0", "3", "0.05", false},
		{named("mu"), l.T("Friction μ"), "0.05", "1.2", "0.05", false},
		{named("gap-min"), l.T("Rarity: least gap (m)"), "0", "120", "1", false},
		{named("bias"), l.T("Bias strength"), "0", "2", "0.05", false},
		{named("samples"), l.T("Draws"), "2", "6", "0.1", true},
	}
	data.Presets = []preset{
		newPreset("road", l.T("Road"), l.T("dry"), l.T("wet"), l.T("snow"), l.T("ice")),
		newPreset("driver", l.T("Driver"), l.T("alert"), l.T("surprised"), l.T("design value")),
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	pageTemplate.Execute(w, data) // it fails only if the visitor has gone
}

// newPreset takes the values from the flag of that name, whose choices the labels follow.
func newPreset(name, label string, labels ...string) preset {
	named := func(name string) study.Setting {
		return offered[slices.IndexFunc(offered, func(s study.Setting) bool { return s.Name == name })]
	}
	setting := named(name)
	p := preset{Label: label, Sets: setting.Replaces}
	for i, choice := range setting.Choices {
		s := study.Defaults()
		setting.Set(&s, choice) // its own choice
		p.Options = append(p.Options, option{labels[i], named(setting.Replaces).Get(s)})
	}
	return p
}
