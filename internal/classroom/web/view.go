package web

import (
	"context"
	"errors"
	"html"
	"strings"

	"encoding/json"

	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// View is the answer to one part of a request: markup for some of the page's slots.
type View struct {
	Language words.Language `json:"language"`
	Title    string         `json:"title"`
	Offline  string         `json:"offline"` // what to say if no more answers come
	// Corrections are for the address that was asked for; an empty one takes its parameter out.
	Corrections map[string]string `json:"corrections"`
	// Notice says what could not be used of that address.
	Notice string `json:"notice"`
	Tab    tab    `json:"tab"`
	Slots  []Slot `json:"slots"`
	// Next is the part to ask for after this one, or 0.
	Next int `json:"next"`
	// Stepper is set where the view has steps or rounds, once it shows one.
	Stepper *Stepper `json:"stepper,omitempty"`
	Handles *Handles `json:"handles,omitempty"`
}

// Slot is the markup for the element with the ID.
type Slot struct {
	ID   string `json:"id"`
	HTML string `json:"html"`
}

// Stepper says which parameter Back and Next move, and where it stands.
type Stepper struct {
	Name string `json:"name"`
	Now  int    `json:"now"`
	Last int    `json:"last"`
	Beat int    `json:"beat"` // ms that a step is shown while playing
}

// Handles are the two things that can be moved over the plane.
type Handles struct {
	Car      Handle `json:"car"`
	Proposal Handle `json:"proposal"`
	// Traffic is where the proposal equals real traffic.
	Traffic Handle `json:"traffic"`
}

// Handle is a place on the plane.
type Handle struct {
	Label string  `json:"label"`
	Gap   float64 `json:"gap"`
	Speed float64 `json:"speed"`
}

// Answer works out one part of a view, as JSON. wishes are the reader's
// languages. It fails only if ctx ends.
func Answer(ctx context.Context, query, wishes string) ([]byte, error) {
	r := parse(query, wishes)
	v := &View{Language: r.Language, Title: r.T("Can the car stop in time?"), Corrections: r.corrections,
		Notice: r.complaint(), Tab: r.tab,
		Offline: r.T("There is no answer yet. Trying again… If this stays, reload the page. If it came from brakerisk serve, is that still running?")}
	if r.part == 0 {
		v.fill("nav", r.navigation())
	}
	var err error
	switch r.tab {
	case drawsTab:
		err = r.oneByOne(ctx, v)
	case classesTab:
		err = r.classes(ctx, v)
	case activeTab:
		err = r.inside(ctx, v)
	case lessonTab, secondTab:
		err = r.lesson(ctx, v)
	default:
		err = r.compare(ctx, v)
	}
	_, refused := errors.AsType[words.Message](err)
	if refused {
		v.Next = 0
		v.fill("body", element("p", text(r.refusal(err)), "class", "warning"))
	} else if err != nil {
		return nil, err
	}
	return json.Marshal(v)
}

func (v *View) fill(id string, markup ...string) {
	v.Slots = append(v.Slots, Slot{id, strings.Join(markup, "")})
}

func (v *View) show(id string, blocks ...tables.Block) { v.fill(id, tables.HTML(blocks)) }

// element writes a tag around markup. Its attributes come as names and values in turn.
func element(tag, markup string, attributes ...string) string {
	start := "<" + tag
	for i := 0; i < len(attributes); i += 2 {
		start += " " + attributes[i] + `="` + text(attributes[i+1]) + `"`
	}
	if tag == "input" {
		return start + ">"
	}
	return start + ">" + markup + "</" + tag + ">"
}

var text = html.EscapeString

// button changes the address by the given parameters; an empty one is taken out.
func button(id, label, sets string, attributes ...string) string {
	return element("button", text(label), append(attributes, "id", id, "data-sets", sets)...)
}

func (r request) navigation() (markup string) {
	names := []string{r.T("Compare"), r.T("One by one"), r.T("100 classes"), r.T("Inside active"), r.T("Class 1"),
		r.T("Class 2")}
	for i, t := range tabs {
		current := "false"
		if t == r.tab {
			current = "page"
		}
		markup += element("button", text(names[i]), "id", "tab-"+string(t), "data-view", string(t),
			"aria-current", current)
	}
	if r.Language == words.Chinese {
		return markup + button("language", "English", "lang=en", "lang", "en")
	}
	return markup + button("language", "中文", "lang=zh", "lang", "zh")
}

func (r request) complaint() string {
	if r.complaints == nil {
		return ""
	}
	return element("p", text(r.Join(r.complaints...))+" "+element("button", text(r.T("Close")), "id", "close"),
		"class", "warning")
}

func (r request) commandSlot(v *View, command string) {
	v.fill("command", element("p", text(r.T("The same on the command line:"))+" "+element("code", text(command))))
}
