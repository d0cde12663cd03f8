package classroom

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Homework is the exercises of one seed, for both classes.
type Homework struct {
	Exercises []Exercise `json:"exercises"`

	pen      Pen
	settings Settings
	key      bool
	class    Class // of the next exercise
	rng      *rand.Rand
}

// Exercise is a question, the command that it needs, and its worked answer if the key is wanted.
type Exercise struct {
	Class    Class  `json:"class"`
	Question string `json:"question"`
	Command  string `json:"command,omitempty"`
	Answer   string `json:"answer,omitempty"`
}

// Homework sets the exercises of the seed. Their commands are sound, so working them cannot fail.
func (s Settings) Homework(p Pen, key bool) *Homework {
	h := &Homework{pen: p, settings: s, key: key, class: WeightsClass, rng: maths.Stream(s.Seed, "homework", 0)}
	h.onWeights(p)
	h.class = ActiveClass
	h.onActiveSampling(p)
	return h
}

// Report is that of homework.
func (h *Homework) Report(p Pen) tables.Report {
	seed := fmt.Sprint(h.settings.Seed)
	r := p.Report(either(h.key, p.T("Answer key for seed {1}", seed), p.T("Homework for seed {1}", seed)))
	r.AddData("number", "question", "command", "answer")
	for i, e := range h.Exercises {
		if i == 0 || e.Class != h.Exercises[i-1].Class {
			r.Add(tables.Heading(e.Class.title(p)))
		}
		r.Add(tables.Paragraph(count(i+1) + ". " + e.Question))
		if e.Command != "" {
			r.Add(tables.Verbatim(tables.WrapCommand(e.Command)))
		}
		if h.key {
			r.Add(tables.Warning{Mark: "→", Text: e.Answer})
		}
		r.AddData(count(i+1), e.Question, e.Command, e.Answer)
	}
	return r
}

func (h *Homework) add(question, command string, answer func() string) {
	e := Exercise{Class: h.class, Question: question}
	if command != "" {
		e.Command = fmt.Sprint("brakerisk ", command, " --seed ", h.settings.Seed) +
			when(h.pen.Language != words.English, " --lang "+string(h.pen.Language))
	}
	if h.key {
		e.Answer = answer()
	}
	h.Exercises = append(h.Exercises, e)
}

func (h *Homework) compare(flags string) Comparison {
	s := h.settings.With(strings.NewReplacer("-n ", "--samples ", "--export draws.csv", "").Replace(flags))
	s.Pictures = true // for the sum of the weights
	c, _ := s.Compare(context.Background(), nil)
	return c
}

func (h *Homework) run(flags string) study.ActiveRun {
	s := h.settings.With("--methods active " + flags)
	s.Terse = true
	run, _ := s.Study().RunActive(context.Background())
	return run
}

// addComparison and addRun work the answer from the very flags that the student types.
func (h *Homework) addComparison(question, flags string, answer func(Comparison) string) {
	h.add(question, flags, func() string { return answer(h.compare(flags)) })
}

func (h *Homework) addRun(question, flags string, answer func(study.ActiveRun) string) {
	h.add(question, "active "+flags, func() string { return answer(h.run(flags)) })
}

// whole is a random whole number.
func (h *Homework) whole(from, to int) float64 { return float64(from + h.rng.IntN(to-from+1)) }
