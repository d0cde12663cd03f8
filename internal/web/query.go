package web

import (
	"cmp"
	"context"
	"html"
	"html/template"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// offered are the settings that a URL may hold, under the names of their flags.
// The hit rate is not: solving for it is work, and a URL is read before its turn.
var offered = slices.DeleteFunc(
	slices.Concat(study.CarSettings, study.PriorSettings, study.ProposalSettings, []study.Setting{study.Samples, study.Seed, study.Step}),
	func(s study.Setting) bool { return s.Replaces == study.Bias.Name })

var views = []string{"compare", "active", "lesson"}

// query is what a URL asks for. After an error its settings are the defaults.
type query struct {
	language words.Language
	view     string
	round    int
	settings study.Settings
	err      error
}

func (s *server) parse(r *http.Request) query {
	q := query{language: cmp.Or(s.language, words.English), view: views[0], round: 1, settings: study.Defaults()}
	if s.language == "" && strings.HasPrefix(r.Header.Get("Accept-Language"), string(words.Chinese)) {
		q.language = words.Chinese
	}
	values, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		q.err = words.New("The address cannot be read: {1}", err.Error())
	}
	var given []study.Setting
	for _, name := range slices.Sorted(maps.Keys(values)) {
		text, err := values.Get(name), error(nil)
		switch i := slices.IndexFunc(offered, func(s study.Setting) bool { return s.Name == name }); {
		case i >= 0:
			given, err = append(given, offered[i]), offered[i].Set(&q.settings, text)
		case name == "lang":
			if i, err = study.Choose(name, words.Languages, text); err == nil {
				q.language = words.Language(words.Languages[i])
			}
		case name == "view":
			i, err = study.Choose(name, views, text)
			q.view = views[i]
		case name == "round":
			if q.round, _ = strconv.Atoi(text); q.round < 1 {
				q.round, err = 1, words.New("round must be a whole number from 1; got {1}", strconv.Quote(text))
			}
		default:
			err = words.New("The page has no setting {1}.", strconv.Quote(name))
		}
		if q.err == nil {
			q.err = err
		}
	}
	if q.err == nil && q.settings.Samples > mostSamples {
		q.err = words.New("The page takes at most {1} draws; the command line takes more.", words.Count(mostSamples))
	}
	if q.err == nil {
		q.err = q.settings.Resolve(given)
	}
	if q.err != nil {
		q.settings = study.Defaults()
	}
	return q
}

// view is the part of the page that the controls change.
type view struct {
	HTML    template.HTML `json:"html"`
	Command string        `json:"command"`
	Rounds  int           `json:"rounds"` // of the active run
	Error   string        `json:"error"`
}

func (q query) run(ctx context.Context) (view, error) {
	s := q.settings
	s.Jobs, s.Pictures = 1, true
	p := present.Presenter{Language: q.language, Settings: s}
	switch q.view {
	case "active":
		s.Methods = []study.Method{study.Active}
		run, err := study.RunActive(ctx, study.Braking(s), s)
		if err != nil {
			return view{}, err
		}
		blocks := p.ActiveStep(run, min(q.round, len(run.Rounds)))
		return view{HTML: template.HTML(tables.HTML(blocks)), Rounds: len(run.Rounds), Command: q.command(" active", slices.Concat(study.CarSettings, study.PriorSettings, []study.Setting{study.Seed}))}, nil
	case "lesson":
		lesson, err := study.RunLesson(ctx, s, s.Step)
		if err != nil {
			return view{}, err
		}
		screen := p.Screen(lesson)
		// The sketch in characters stands in for a picture, which the page has.
		answer := slices.DeleteFunc(screen.Answer, func(b tables.Block) bool { _, sketch := b.(tables.Verbatim); return sketch })
		text := tables.HTML(screen.Question) + "<details><summary>" + html.EscapeString(p.T("Reveal the answer")) + "</summary>" + tables.HTML(answer) + "</details>"
		return view{HTML: template.HTML(text), Command: q.command(" lesson", offered)}, nil
	}
	comparison, err := study.Compare(ctx, s)
	if err != nil {
		return view{}, err
	}
	return view{HTML: template.HTML(tables.HTML(p.Dashboard(comparison))), Command: q.command("", offered[:len(offered)-1])}, nil
}

// changed lists the settings that differ from their defaults. Presets show in
// the settings that they fix.
func (q query) changed(settings []study.Setting) []study.Setting {
	return slices.DeleteFunc(slices.Clone(settings), func(s study.Setting) bool {
		return s.Replaces != "" || s.Get(q.settings) == s.Get(study.Defaults())
	})
}

// command is the command line that gives the same numbers.
func (q query) command(name string, settings []study.Setting) string {
	line := "brakerisk" + name
	for _, s := range q.changed(settings) {
		line += " --" + s.Name + " " + s.Get(q.settings)
	}
	if q.language != words.English {
		line += " --lang " + string(q.language)
	}
	return line
}
