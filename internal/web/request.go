// Package web is the classroom page. One function, Answer, turns a request into a
// view, behind HTTP and behind WebAssembly alike. Every number and picture comes
// from the same studies and reports as those of the command line.
package web

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"

	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// mostSamples bounds the work that an address can ask for.
const mostSamples = 1_000_000

var method = settings.Methods(words.New("the method"), settings.RoundMethods)

// offered are the settings that an address may hold, under the names of their
// flags. A preset comes before the setting that it fixes, which thus wins.
var offered = slices.Concat([]settings.Setting{settings.Road, settings.Driver, settings.Reaction, settings.Mu, settings.Gravity}, settings.PriorSettings, settings.CurveSettings,
	[]settings.Setting{settings.BiasGapScale, settings.BiasSpeedMean, settings.BiasSpeedSD, settings.Bias, settings.Samples,
		settings.BuiltIn, method, settings.Model, settings.Explore, settings.Inflate, settings.Step, settings.Seed})

// tab is one of the page's views.
type tab string

const (
	compareTab tab = "compare"
	classesTab tab = "classes"
	activeTab  tab = "active"
	lessonTab  tab = "lesson"
	secondTab  tab = "lesson-active"
)

var tabs = []tab{compareTab, classesTab, activeTab, lessonTab, secondTab}

// request is what an address asks for.
type request struct {
	present.Presenter
	tab    tab
	round  int
	picked scenario.Scenario // the car to play
	part   int               // 0 is quick; each later one takes longer
	kept   url.Values        // the parameters that were understood
	unfit  []string          // and those whose values could not be used
}

// usual are the settings of an empty address.
func usual() settings.Settings {
	s := settings.Defaults()
	s.Methods, s.Jobs = settings.RoundMethods[:1], 1
	return s
}

// parse ignores parameters that it does not know, such as those that chat apps
// add, and leaves out one whose value is unfit. wishes are the reader's languages.
func parse(query, wishes string) request {
	values, _ := url.ParseQuery(query) // what can be read of it counts
	r := request{tab: compareTab, round: 2, kept: url.Values{}}
	r.Settings, r.OnPage = usual(), true
	r.Language, _ = words.Match(cmp.Or(values.Get("lang"), wishes))
	r.part, _ = strconv.Atoi(values.Get("part"))
	take := func(name string, use func(text string) bool) {
		if text := values.Get(name); text != "" && use(text) {
			r.kept.Set(name, text)
		} else if text != "" {
			r.unfit = append(r.unfit, name+"="+text)
		}
	}
	for _, setting := range offered {
		take(setting.Name, func(text string) bool {
			s := r.Settings
			fit := setting.Set(&s, text) == nil && s.Resolve(nil) == nil && s.Samples <= mostSamples && len(s.Methods) == 1
			if fit {
				r.Settings = s
			}
			return fit
		})
		if fixed, is := settings.Named(offered, setting.Replaces); is && r.kept.Has(setting.Name) {
			r.kept.Del(setting.Name)
			r.kept.Set(fixed.Name, fixed.Get(r.Settings))
		}
	}
	number := func(least, most float64, use func(float64)) func(string) bool {
		return func(text string) bool {
			value, err := strconv.ParseFloat(text, 64)
			if err == nil && least <= value && value <= most {
				use(value)
			}
			return err == nil && least <= value && value <= most
		}
	}
	gap, speed := study.Plane(r.Settings)
	r.picked = scenario.Scenario{Gap: words.Round(gap.At(0.15*float64(gap.Cells)), 3), Speed: words.Round(speed.To/2, 2)}
	take("gap", number(0, 1e10, func(x float64) { r.picked.Gap = min(max(x, gap.From), gap.To) }))
	take("speed", number(0, 1e10, func(x float64) { r.picked.Speed = min(x, speed.To) }))
	take("round", number(1, 1e4, func(x float64) { r.round = int(x) }))
	take("answer", number(0, 1, func(float64) {}))
	take("lang", func(text string) bool { _, known := words.Match(text); return known })
	take("view", func(text string) bool {
		if slices.Contains(tabs, tab(text)) {
			r.tab = tab(text)
		}
		return r.tab == tab(text)
	})
	r.Settings.Step = min(r.Settings.Step, r.class().Steps())
	return r
}

func (r request) class() study.Class {
	if r.tab == secondTab {
		return study.ActiveClass
	}
	return study.WeightsClass
}

// command is the command line that gives the same numbers: its start, and those
// of the listed settings that differ from the usual ones.
func (r request) command(start string, lists ...[]settings.Setting) string {
	line := "brakerisk" + start
	for _, s := range slices.Concat(append(lists, []settings.Setting{settings.Seed})...) {
		if value := s.Get(r.Settings); s.Replaces == "" && value != s.Get(usual()) {
			line += " --" + s.Name + " " + value
		}
	}
	if r.Language != words.English {
		line += " --lang " + string(r.Language)
	}
	return line
}
