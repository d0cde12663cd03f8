package journal

import (
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/campaign/sim"
	"github.com/brakerisk/brakerisk/internal/words"
)

// UseSimulator records the simulator. Once the study has results, another one is
// refused unless the user says that it is the same.
func (j *Journal) UseSimulator(now sim.Identity, vouched bool) error {
	was := j.Simulator
	j.vouched = vouched
	switch {
	case was.Is(now) && (was.Files != nil || now.Files == nil):
		return nil
	case j.mayChange() || was.Command == nil || was.Is(now):
		j.untried = true
		return j.append(entry{Identity: now})
	case slices.Equal(was.Command, now.Command):
		return words.New("{1} holds results from before the simulator's file {2} changed. If it still gives the same results, add --command-moved; otherwise start anew with another --journal",
			j.Path(), sheet.List(was.Changed(now)))
	}
	return words.New("{1} was run with the simulator {2}, not {3}; add --command-moved if it is the same program, or start anew with another --journal",
		j.Path(), strconv.Quote(strings.Join(was.Command, " ")), strconv.Quote(strings.Join(now.Command, " ")))
}

// mayChange reports whether a change of the simulator can mix up no results.
func (j *Journal) mayChange() bool { return j.vouched || j.untried || j.Done()+len(j.Reused) == 0 }

// Watch lets no result in that was made while a file of the simulator differed.
func (l log) Watch() func() (same bool, err error) {
	before := l.watcher.Now(l.Simulator)
	return func() (bool, error) {
		now := l.watcher.Now(l.Simulator)
		changed := l.Simulator.Changed(now)
		if changed != nil && !l.mayChange() {
			return false, words.New("the simulator's file {1} changed while the study ran, so the runs since then are dropped. Put it back, or add --command-moved if it still gives the same results; otherwise start anew with another --journal", sheet.List(changed))
		}
		var err error
		if changed != nil {
			err = l.adopt(now, changed)
		}
		return l.Simulator.Is(before), err
	}
}

// adopt takes the files as they are now. One that changes for the second time is
// an output, such as a log, and is no longer watched.
func (j *Journal) adopt(now sim.Identity, changed []string) error {
	for i, file := range now.Files {
		if slices.Contains(changed, file.Name) && slices.Contains(j.edited, file.Name) {
			j.Tell(words.New("{1} changes whenever the simulator runs, so it is taken for an output, and is not checked", sheet.Quote(file.Name)))
			now.Files[i].SHA256 = ""
		}
	}
	j.edited = append(j.edited, changed...)
	return j.append(entry{Identity: now})
}

// sameSimulator reports whether another journal's results may be taken for this
// simulator's. Where either study names none, that is the user's word.
func (j *Journal) sameSimulator(entries []entry) bool {
	var known, matches, hasResults bool
	for _, e := range entries {
		hasResults = hasResults || e.Result != nil || e.Reused != nil
		if e.Command != nil { // with results, a change needed the user's word that it is none
			known, matches = true, matches && hasResults || e.Is(j.Simulator)
		}
	}
	return matches || !known || j.Simulator.Command == nil
}
