package web

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/classroom"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/setting"
	"github.com/brakerisk/brakerisk/internal/words"
)

// The controls' markup holds no value, only the usual one. So it stays the same
// while one of them is moved, and the front end has no need to replace it.

// slider is the range over which a setting can be moved.
type slider struct {
	name           string
	from, to, step float64
	log            bool // it moves the power of ten
}

// slider finds a setting's. That of the limit suits the size of the problem's answer.
func (r request) slider(name string) slider {
	sliders := []slider{
		{"reaction", 0, 3, 0.05, false},
		{"mu", 0.05, 1.2, 0.05, false},
		{"gap-min", 0, 120, 1, false},
		{"bias", 0, 2, 0.05, false},
		{"samples", 2, math.Log10(float64(r.tab.mostSamples())), 0.1, true},
		{"noise", 0, 3, 0.1, false},
		{"offset", -5, 5, 0.5, false},
		{"signal", 0, 1, 0.05, false},
	}
	switch {
	case name != "limit":
		return sliders[slices.IndexFunc(sliders, func(s slider) bool { return s.name == name })]
	case r.Problem == classroom.AEB:
		return slider{name, 0, 30, 0.5, false}
	case r.Problem == classroom.Curve:
		return slider{name, -5, 8, 0.1, false}
	}
	return slider{name, -2.5, -0.3, 0.025, true}
}

// controls are those of the named settings, and then the buttons that every view has.
// The view may use further settings. If one of them is changed, a button says so.
func (r request) controls(used []string, names ...string) (markup string) {
	for _, name := range names {
		s := named(usual(), name)
		switch name {
		case "road":
			markup += r.preset(s, r.T("Road"), r.T("dry"), r.T("wet"), r.T("snow"), r.T("ice"))
		case "driver":
			markup += r.preset(s, r.T("Driver"), r.T("alert"), r.T("usual"), r.T("surprised"), r.T("very slow"))
		case "problem":
			markup += menu(s, "control", r.T("Problem"), s.Choices, r.T("braking"), r.T("emergency braking"),
				r.T("noisy curve"), r.T("blind spot"))
		case "methods":
			markup += menu(s, "control", r.T("Method"), s.Choices, s.Choices...)
		case "model":
			var labels []string
			for _, choice := range s.Choices {
				labels = append(labels, present.Learner(r.Pen, choice))
			}
			markup += menu(s, "control", r.T("Model"), s.Choices, labels...)
		default:
			markup += r.sliderFor(s)
		}
	}
	reset := "gap=&speed=&draw=&round=&" + strings.Join(except(offered, "step"), "=&") + "="
	newSeed := element("button",
		text(r.T("New seed"))+" ("+element("output", "", "data-shows", "seed", "data-usual", "1")+")", "id", "seed")
	return markup + element("div", newSeed+button("reset", r.T("Reset"), reset), "class", "buttons") +
		r.alsoChanged(except(used, names...))
}

func (r request) alsoChanged(names []string) (markup string) {
	for _, name := range r.changed(names) {
		s := named(&r.Settings, name)
		value := words.Either(s.Kind == setting.Number, words.Exact(words.Round(s.Value(), 7)), s.Get())
		label := r.Say(s.Label) + " = " + words.WithUnit(value, s.Unit) + " ×"
		markup += button("undo-"+name, label, name+"=", "title", r.T("Go back to the usual value"))
	}
	return words.When(markup != "",
		element("div", element("span", text(r.T("Also changed:")))+markup, "id", "changed", "class", "buttons"))
}

// sliderFor takes a setting at its usual value.
func (r request) sliderFor(s setting.Setting) string {
	name, span, value := s.Name, r.slider(s.Name), s.Get()
	most := words.Either(name == "samples", strconv.Itoa(r.tab.mostSamples()), "Infinity")
	style := words.Either(name == "limit" && span.log, "percent", "decimal")
	input := element("input", "", "type", "range", "id", name, "name", name, "data-usual", value, "data-most", most,
		"data-log", strconv.FormatBool(span.log),
		"min", words.Exact(span.from), "max", words.Exact(span.to), "step", words.Exact(span.step))
	output := element("output", "", "data-shows", name, "data-usual", value, "data-most", most, "data-style", style,
		"aria-hidden", "true")
	if name == "limit" {
		output = element("span", output+button("no-limit", "×", "limit=&round=", "aria-label", r.T("Take the limit off"),
			"title", r.T("Take the limit off")))
	}
	return element("div", element("label", text(words.Titled(r.Say(s.Label), s.Unit)), "for", name)+output+input,
		"class", "control")
}

// preset is a menu that sets the setting which it stands for.
func (r request) preset(s setting.Setting, title string, labels ...string) string {
	var values []string
	for _, choice := range s.Choices {
		values = append(values, named(new(usual().With("--"+s.Name+" "+choice)), s.Replaces).Get())
	}
	return menu(named(usual(), s.Replaces), "control preset", title, append(values, ""),
		append(labels, r.T("other"))...)
}

// menu takes a setting at its usual value. An empty value cannot be chosen.
func menu(s setting.Setting, class, title string, values []string, labels ...string) string {
	options, id := "", s.Name+"-menu"
	for i, value := range values {
		if value == "" {
			options += element("option", text(labels[i]), "value", "", "disabled", "")
		} else {
			options += element("option", text(labels[i]), "value", value)
		}
	}
	return element("div", element("label", text(title), "for", id)+element("select", options, "id", id, "name", s.Name,
		"data-usual", s.Get()), "class", class)
}

// stepButtons move through steps or rounds.
func (r request) stepButtons(play bool) string {
	markup := element("button", "← "+text(r.T("Back")), "id", "back") +
		element("button", text(r.T("Next"))+" →", "id", "next")
	if play {
		markup += element("button", text(r.T("Play")), "id", "play", "data-play", r.T("Play"), "data-pause", r.T("Pause"))
	}
	return element("div", markup, "id", "steps", "class", "buttons")
}
