// Package web is the classroom page. One function, Answer, turns a request into a
// view, behind HTTP and behind WebAssembly alike. Every number and picture comes
// from the same studies and reports as those of the command line.
package web

import (
	"slices"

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
	[]settings.Setting{settings.BiasGapScale, settings.BiasSpeedMean, settings.BiasSpeedSD, settings.Bias, settings.HitRate, settings.Samples,
		settings.BuiltIn, method, settings.Model, settings.Explore, settings.Inflate, settings.Limit, settings.Step, settings.Seed})

// tab is one of the page's views.
type tab string

const (
	compareTab tab = "compare"
	drawsTab   tab = "draws"
	classesTab tab = "classes"
	activeTab  tab = "active"
	lessonTab  tab = "lesson"
	secondTab  tab = "lesson-active"
)

var tabs = []tab{compareTab, drawsTab, classesTab, activeTab, lessonTab, secondTab}

// mostSamples is the most draws that the tab uses. Some repeat a run many times.
func (t tab) mostSamples() int {
	switch t {
	case classesTab:
		return quickSamples
	case lessonTab:
		return 4 * quickSamples
	}
	return mostSamples
}

// request is what an address asks for.
type request struct {
	present.Presenter
	tab    tab
	round  int
	draw   int
	picked scenario.Scenario // the car to play
	part   int               // 0 is quick; each later one takes longer
	// corrections are the values to put into the address in place of those given; "" takes one out.
	corrections map[string]string
	complaints  []string
}

// usual are the settings of an empty address.
func usual() settings.Settings {
	s := settings.Defaults()
	s.Methods, s.Jobs = settings.RoundMethods[:1], 1
	return s
}

func (r request) class() study.Class {
	if r.tab == secondTab {
		return study.ActiveClass
	}
	return study.WeightsClass
}

// changed are those of some settings that differ from the usual ones.
func (r request) changed(list []settings.Setting) []settings.Setting {
	return slices.DeleteFunc(slices.Clone(list), func(s settings.Setting) bool { return s.Replaces != "" || s.Get(r.Settings) == s.Get(usual()) })
}

// except is a list of settings without some.
func except(list []settings.Setting, these ...settings.Setting) []settings.Setting {
	return slices.DeleteFunc(slices.Clone(list), func(s settings.Setting) bool {
		_, found := settings.Named(these, s.Name)
		return found
	})
}

// command is the command line that gives the same numbers: its start, and those
// of the listed settings that differ from the usual ones.
func (r request) command(start string, lists ...[]settings.Setting) string {
	line := "brakerisk" + start
	for _, s := range r.changed(slices.Concat(append(lists, []settings.Setting{settings.Seed})...)) {
		line += " --" + s.Name + " " + s.Get(r.Settings)
	}
	if r.Language != words.English {
		line += " --lang " + string(r.Language)
	}
	return line
}
