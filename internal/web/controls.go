package web

import (
	"slices"
	"strconv"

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

// controls are those of some settings, and then the buttons that every view has.
func (r request) controls(list ...settings.Setting) (markup string) {
	for _, s := range list {
		switch s.Name {
		case settings.Road.Name:
			markup += r.preset(s, r.T("Road"), r.T("dry"), r.T("wet"), r.T("snow"), r.T("ice"))
		case settings.Driver.Name:
			markup += r.preset(s, r.T("Driver"), r.T("alert"), r.T("usual"), r.T("surprised"), r.T("very slow"))
		case settings.BuiltIn.Name:
			markup += r.menu(s, r.T("Problem"), s.Choices, []string{r.T("braking"), r.T("emergency braking"), r.T("noisy curve"), r.T("blind spot")})
		case method.Name:
			markup += r.menu(s, r.T("Method"), s.Choices, s.Choices)
		case settings.Model.Name:
			var names []string
			for _, choice := range s.Choices {
				names = append(names, r.Learner(choice))
			}
			markup += r.menu(s, r.T("Model"), s.Choices, names)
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
	return markup + element("div", newSeed+button("reset", r.T("Reset"), reset), "class", "buttons")
}

func (r request) slider(s slider) string {
	name, label, value := s.setting.Name, r.Say(s.setting.Label), s.setting.Get(usual())
	if s.setting.Unit != "" {
		label += " (" + s.setting.Unit + ")"
	}
	if name == settings.Explore.Name { // unset, it is that of the method shown
		value = "0.3"
	}
	input := element("input", "", "type", "range", "id", name, "name", name, "data-usual", value, "data-log", strconv.FormatBool(s.log),
		"min", words.Exact(s.from), "max", words.Exact(s.to), "step", words.Exact(s.step))
	return element("div", element("label", text(label), "for", name)+element("output", "", "data-shows", name, "data-usual", value, "aria-hidden", "true")+input, "class", "control")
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
	return r.menu(fixed, label, append(values, ""), append(names, r.T("other")))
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
	return element("div", element("label", text(label), "for", id)+element("select", options, "id", id, "name", s.Name, "data-usual", s.Get(usual())), "class", "control menu")
}

// stepButtons move through steps or rounds.
func (r request) stepButtons(play bool) string {
	markup := element("button", "← "+text(r.T("Back")), "id", "back") + element("button", text(r.T("Next"))+" →", "id", "next")
	if play {
		markup += element("button", text(r.T("Play")), "id", "play", "aria-pressed", "false")
	}
	return element("div", markup, "class", "buttons")
}
