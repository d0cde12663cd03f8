package web

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/words"
)

// The controls' markup holds no value, only the usual one. So it stays the same
// while one of them is moved, and the front end has no need to replace it.

// slider is the range over which a setting can be moved.
type slider struct {
	setting        settings.Setting
	from, to, step float64
	log            bool // it moves the power of ten
}

var sliders = []slider{
	{settings.Reaction, 0, 3, 0.05, false},
	{settings.Mu, 0.05, 1.2, 0.05, false},
	{settings.GapMin, 0, 120, 1, false},
	{settings.Bias, 0, 2, 0.05, false},
	{settings.Samples, 2, 6, 0.1, true},
	{settings.Explore, 0.05, 1, 0.05, false},
	{settings.Noise, 0, 3, 0.1, false},
	{settings.Offset, -5, 5, 0.5, false},
	{settings.Signal, 0, 1, 0.05, false},
}

// limitSlider suits the size of the problem's answer.
func limitSlider(problem settings.Problem) slider {
	switch problem {
	case settings.AEB:
		return slider{settings.Limit, 0, 30, 0.5, false}
	case settings.Curve:
		return slider{settings.Limit, -5, 8, 0.1, false}
	}
	return slider{settings.Limit, -2.5, -0.3, 0.025, true}
}

// controls are those of the listed settings, and then the buttons that every view has.
// The view may use further settings. If one of them is changed, a button says so.
func (r request) controls(used []settings.Setting, list ...settings.Setting) (markup string) {
	for _, s := range list {
		switch s.Name {
		case settings.Road.Name:
			markup += r.preset(s, r.T("Road"), r.T("dry"), r.T("wet"), r.T("snow"), r.T("ice"))
		case settings.Driver.Name:
			markup += r.preset(s, r.T("Driver"), r.T("alert"), r.T("usual"), r.T("surprised"), r.T("very slow"))
		case settings.BuiltIn.Name:
			markup += r.choice(s, r.T("Problem"), []string{r.T("braking"), r.T("emergency braking"), r.T("noisy curve"), r.T("blind spot")})
		case method.Name:
			markup += r.choice(s, r.T("Method"), s.Choices)
		case settings.Model.Name:
			var names []string
			for _, choice := range s.Choices {
				names = append(names, r.Learner(choice))
			}
			markup += r.choice(s, r.T("Model"), names)
		case settings.Limit.Name:
			markup += r.slider(limitSlider(r.Settings.Problem))
		default:
			markup += r.slider(sliders[slices.IndexFunc(sliders, func(known slider) bool { return known.setting.Name == s.Name })])
		}
	}
	reset := "gap=&speed="
	for _, s := range offered {
		if s.Name != settings.Step.Name {
			reset += "&" + s.Name + "="
		}
	}
	newSeed := element("button", text(r.T("New seed"))+" ("+element("output", "", "data-shows", "seed", "data-usual", "1")+")", "id", "seed")
	return markup + element("div", newSeed+button("reset", r.T("Reset"), reset), "class", "buttons") + r.alsoChanged(except(used, list...))
}

func (r request) alsoChanged(list []settings.Setting) (markup string) {
	for _, s := range r.changed(list) {
		value := s.Get(r.Settings)
		if s.Number != nil {
			value = words.Exact(words.Round(s.Number(r.Settings), 7))
		}
		markup += button("undo-"+s.Name, strings.TrimSpace(r.Say(s.Label)+" = "+value+" "+s.Unit)+" ×", s.Name+"=", "title", r.T("Go back to the usual value"))
	}
	if markup == "" {
		return ""
	}
	return element("div", element("span", text(r.T("Also changed:")))+markup, "id", "changed", "class", "buttons")
}

func (r request) slider(s slider) string {
	name, label, value := s.setting.Name, r.Say(s.setting.Label), s.setting.Get(usual())
	if s.setting.Unit != "" {
		label += " (" + s.setting.Unit + ")"
	}
	most, style := "Infinity", "decimal"
	switch name {
	case settings.Explore.Name: // unset, it is that of the method shown
		value = "0.3"
	case settings.Samples.Name:
		most, s.to = strconv.Itoa(r.tab.mostSamples()), math.Log10(float64(r.tab.mostSamples()))
	case settings.Limit.Name:
		label = r.T("Limit")
		if s.log {
			style = "percent"
		}
	}
	input := element("input", "", "type", "range", "id", name, "name", name, "data-usual", value, "data-most", most, "data-log", strconv.FormatBool(s.log),
		"min", words.Exact(s.from), "max", words.Exact(s.to), "step", words.Exact(s.step))
	output := element("output", "", "data-shows", name, "data-usual", value, "data-most", most, "data-style", style, "aria-hidden", "true")
	return element("div", element("label", text(label), "for", name)+output+input, "class", "control")
}

// preset is a menu that sets the setting which it stands for.
func (r request) preset(s settings.Setting, label string, names ...string) string {
	fixed, _ := settings.Named(offered, s.Replaces)
	var values []string
	for _, choice := range s.Choices {
		at := usual()
		s.Set(&at, choice) // its own choice
		values = append(values, fixed.Get(at))
	}
	return element("div", r.menu(fixed, label, append(values, ""), append(names, r.T("other"))), "class", "control preset")
}

func (r request) menu(s settings.Setting, label string, values, names []string) string {
	options, id := "", s.Name+"-menu"
	for i, value := range values {
		if value == "" {
			options += element("option", text(names[i]), "value", "", "disabled", "")
		} else {
			options += element("option", text(names[i]), "value", value)
		}
	}
	return element("label", text(label), "for", id) + element("select", options, "id", id, "name", s.Name, "data-usual", s.Get(usual()))
}

func (r request) choice(s settings.Setting, label string, names []string) string {
	return element("div", r.menu(s, label, s.Choices, names), "class", "control")
}

// stepButtons move through steps or rounds.
func (r request) stepButtons(play bool) string {
	markup := element("button", "← "+text(r.T("Back")), "id", "back") + element("button", text(r.T("Next"))+" →", "id", "next")
	if play {
		markup += element("button", text(r.T("Play")), "id", "play", "aria-pressed", "false")
	}
	return element("div", markup, "id", "steps", "class", "buttons")
}
