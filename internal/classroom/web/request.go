// Package web is the classroom page. One function, Answer, turns a request into a
// view, behind HTTP and behind WebAssembly alike. Every number and picture comes
// from the same studies and reports as those of the command line.
package web

import (
	"slices"

	"github.com/brakerisk/brakerisk/internal/classroom"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/setting"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// mostSamples bounds the work that an address can ask for.
const mostSamples = 1_000_000

// offered are the settings that an address may hold, under the names of their
// flags. A preset comes before the setting that it fixes, which thus wins.
var offered = slices.Concat([]string{"road", "driver", "reaction", "mu", "gravity"}, classroom.PriorSettings,
	classroom.CurveSettings,
	study.ProposalSettings, []string{"samples", "problem", "methods", "model", "explore", "inflate", "limit",
		"step", "seed"})

// named is one of them, bound to s.
func named(s *classroom.Settings, name string) setting.Setting {
	switch name {
	case "methods":
		return s.MethodsAmong(study.RoundMethods...)
	case "samples":
		return setting.Count(name, s.List().Named(name).Label, &s.Samples, 1, mostSamples)
	}
	return s.List().Named(name)
}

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
	present.Pen
	classroom.Settings
	tab    tab
	round  int // 0 if none is named
	draw   int
	picked scenario.Scenario // the car to play
	part   int               // 0 is quick; each later one takes longer
	// corrections are the values to put into the address in place of those given; "" takes one out.
	corrections map[string]string
	complaints  []string
}

// usual are the settings of an empty address.
func usual() *classroom.Settings {
	s := classroom.Defaults()
	s.Methods, s.Jobs = study.RoundMethods[:1], 1
	return &s
}

func (r request) class() classroom.Class {
	if r.tab == secondTab {
		return classroom.ActiveClass
	}
	return classroom.WeightsClass
}

// value is that of a setting, as text.
func (r request) value(name string) string { return named(&r.Settings, name).Get() }

// changed are those of some settings that differ from the usual ones.
func (r request) changed(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		s := named(usual(), name)
		return s.Replaces != "" || s.Get() == r.value(name)
	})
}

// except is a list of settings without some.
func except(names []string, these ...string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(these, name) })
}

// command is the command line that gives the same numbers: its start, and those
// of the listed settings that differ from the usual ones.
func (r request) command(start string, lists ...[]string) string {
	line := "brakerisk" + start
	for _, name := range r.changed(append(slices.Concat(lists...), "seed")) {
		line += " --" + name + " " + r.value(name)
	}
	if r.Language != words.English {
		line += " --lang " + string(r.Language)
	}
	return line
}
