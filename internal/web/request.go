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
