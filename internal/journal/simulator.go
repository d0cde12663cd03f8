package journal

import (
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/sheet"
	"github.com/brakerisk/brakerisk/internal/sim"
	"github.com/brakerisk/brakerisk/internal/words"
)

// UseSimulator records the simulator. Once the study has results, another one is
// refused unless the user says that it is the same.
func (j *Journal) UseSimulator(now sim.Identity, vouched bool) error {
	was := j.Simulator
	mayChange := vouched || was.Command == nil || j.Done()+len(j.Reused) == 0
	switch {
	case was.Is(now) && (was.Files != nil || now.Files == nil):
		return nil
	case mayChange || was.Is(now):
		j.unchecked = true
		return j.append(entry{Identity: now})
	case slices.Equal(was.Command, now.Command):
		return words.New("{1} holds results from before the simulator's file {2} changed. If it still gives the same results, add --command-moved; otherwise start anew with another --journal",
			j.Path(), sheet.List(was.Changed(now)))
	}
	return words.New("{1} was run with the simulator {2}, not {3}; add --command-moved if it is the same program, or start anew with another --journal",
		j.Path(), strconv.Quote(strings.Join(was.Command, " ")), strconv.Quote(strings.Join(now.Command, " ")))
}

// excuseOutputs follows a simulator's first run. A file that has changed by then is
// one that it writes, such as a log, and is not watched.
func (j *Journal) excuseOutputs() error {
	if !j.unchecked {
		return nil
	}
	j.unchecked = false
	written := j.Simulator.Changed(sim.Identify(j.Simulator.Command))
	if written == nil {
		return nil
	}
	j.Tell(words.New("{1} changed during the simulator's first run, so it is taken for an output, and later changes to it are not checked", sheet.List(written)))
	excused := sim.Identity{Command: j.Simulator.Command, Files: slices.Clone(j.Simulator.Files)}
	for i, file := range excused.Files {
		if slices.Contains(written, file.Name) {
			excused.Files[i].SHA256 = ""
		}
	}
	return j.append(entry{Identity: excused})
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
