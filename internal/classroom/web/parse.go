package web

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/classroom"
	"github.com/brakerisk/brakerisk/internal/setting"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// ownNames are the page's parameters that are no settings. n is short for samples.
var ownNames = []string{"view", "round", "draw", "answer", "lang", "gap", "speed", "part", "n"}

// parse leaves out a parameter whose value is unfit, and says so. wishes are the reader's languages.
func parse(query, wishes string) request {
	values, _ := url.ParseQuery(query) // what can be read of it counts
	r := request{tab: compareTab, draw: 1, corrections: map[string]string{}}
	r.Settings, r.OnPage = *usual(), true
	r.Language, _ = words.Match(cmp.Or(values.Get("lang"), wishes))
	r.part, _ = strconv.Atoi(values.Get("part"))
	take := func(name string, use func(text string) error) {
		text := values.Get(name)
		if text == "" {
			return
		}
		err := use(text)
		if err != nil {
			_, byPreset := r.corrections[name]
			if !byPreset {
				r.corrections[name] = ""
			}
			r.complaints = append(r.complaints,
				r.T("The page left {1} out of its address: {2}.", name+"="+text, r.refusal(err)))
		}
	}
	take("n", func(text string) error { return r.set("samples", "n", text) })
	for _, name := range offered {
		take(name, func(text string) error { return r.set(name, name, text) })
	}
	if r.Bias > 0 && r.Proposal() == r.Prior { // the ring is on its square, and the slider would have nowhere to lead
		r.Bias, r.BiasGapScale, r.BiasSpeedMean = 0, usual().BiasGapScale, usual().BiasSpeedMean
		r.corrections["bias"], r.corrections["bias-gap-scale"], r.corrections["bias-speed-mean"] = "0", "", ""
	}
	number := func(name string, least, most float64, use func(float64)) {
		take(name, func(text string) error {
			value, err := strconv.ParseFloat(text, 64)
			if err != nil || !(least <= value && value <= most) {
				return words.New("{1} must be a number from {2} to {3}", name, words.Exact(least), words.Exact(most))
			}
			use(value)
			return nil
		})
	}
	gap, speed := r.Bands()
	r.picked = scenario.Scenario{Gap: words.Round(gap.At(0.15*float64(gap.Cells)), 3),
		Speed: words.Round(speed.To/2, 2)}
	number("gap", gap.From, words.Round(gap.To, 4), func(x float64) { r.picked.Gap = x })
	number("speed", 0, words.Round(speed.To, 4), func(x float64) { r.picked.Speed = x })
	number("round", 1, 1e4, func(x float64) { r.round = int(x) })
	number("draw", 1, classroom.LessonDraws, func(x float64) { r.draw = int(x) })
	number("answer", 0, 1, func(float64) {})
	take("lang", words.CheckLanguage)
	take("view", setting.Word("view", words.Message{}, &r.tab, tabs...).Set)
	r.Samples = min(r.Samples, r.tab.mostSamples())
	if r.Step > r.class().Steps() {
		r.Step = r.class().Steps()
		r.corrections["step"] = strconv.Itoa(r.Step)
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		r.notice(name)
	}
	return r
}

// set takes a setting that the address gives under some name. The address gets it back as the
// controls write it: a plain number, and for a preset the setting that it fixes.
func (r *request) set(name, given, text string) error {
	s := r.Settings
	one := named(&s, name)
	err := one.Set(text)
	if err == nil {
		err = s.Resolve(nil)
	}
	switch {
	case err != nil:
		return err
	case len(s.Methods) != 1:
		return words.New("the page takes one method")
	}
	s.HitRate = 0 // it has set the bias
	r.Settings = s
	fixed := cmp.Or(one.Replaces, name)
	r.corrections[given] = ""
	r.corrections[fixed] = r.value(fixed)
	return nil
}

// refusal words an error for a reader who has an address, and no flags.
func (r request) refusal(err error) string {
	return strings.NewReplacer("--", "").Replace(r.Explain(err))
}

// notice complains of a parameter that was likely meant for the page. Any other is the host's.
func (r *request) notice(name string) {
	const shortest = 4 // a name of fewer letters is too easily a host's
	known := slices.Concat(ownNames, offered)
	if slices.Contains(known, name) {
		return
	}
	plain := strings.ReplaceAll(strings.ToLower(strings.TrimLeft(name, "-")), "_", "-")
	isFlag := !slices.Contains(offered, plain) && slices.ContainsFunc(r.Settings.List(), func(s setting.Setting) bool {
		return s.Name == plain
	})
	meant := slices.IndexFunc(known, func(other string) bool {
		return plain == other || min(len(plain), len(other)) >= shortest && words.IsSlipOf(other, plain)
	})
	switch {
	case isFlag:
		r.complaints = append(r.complaints, r.T("The page ignores {1}: only the command line has that setting.", name))
	case plain == "draws":
		r.complaints = append(r.complaints, r.T("The page ignores {1}. Did you mean {2}?", name, "samples"))
	case meant >= 0:
		r.complaints = append(r.complaints, r.T("The page ignores {1}. Did you mean {2}?", name, known[meant]))
	}
}
