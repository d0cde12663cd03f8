package classroom

import (
	"math"
	"strings"
	"testing"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

func TestTheKey(t *testing.T) { workHomework(t, Defaults()) }

// workHomework holds what the key says against the very commands of the exercises.
func workHomework(t *testing.T, s Settings) {
	h := s.Homework(english, true)
	for _, e := range h.Exercises {
		if e.Answer == "" || broken.MatchString(e.Question+e.Answer) || strings.Contains(e.Answer, " "+words.None) {
			t.Errorf("%+v", e)
		}
	}
	flags := func(number int) string { return strings.TrimPrefix(h.Exercises[number-1].Command, "brakerisk ") }
	run := func(number int) study.ActiveRun { return h.run(strings.TrimPrefix(flags(number), "active ")) }
	usual, unweighted, blind, proof := h.compare(flags(1)), h.compare(flags(10)), run(14), run(15)
	for claim, holds := range map[string]bool{
		"weighted-self cannot be trusted":     usual.Of(study.WeightedSelf).Untrusted(),
		"on ice, weighted-plain is warned of": h.compare(flags(5)).Of(study.WeightedPlain).Warnings != nil,
		"a milder proposal finds fewer hits":  h.compare(flags(7)).Of(study.Biased).High < usual.Of(study.Biased).Low,
		"a slower driver raises the risk":     h.compare(flags(9)).Of(study.WeightedPlain).Low > usual.Exact,
		"boxes and a control gain":            gain(unweighted.Of(study.Stratified)) > 10 && gain(unweighted.Of(study.Control)) > 1.5,
		"the curve gains":                     gain(run(12).Answer) > 2,
		"a shuffled curve gains nothing":      math.Abs(math.Log(gain(run(13).Answer))) < math.Ln2,
		"the cautious interval holds":         blind.Cautious.Covers(blind.Exact),
		"the proof ends, and takes long":      proof.Limit.Side == importance.Below && proof.Simulations > 100,
	} {
		if !holds {
			t.Errorf("the key is wrong that %s", claim)
		}
	}
}
