package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/campaign/sim"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// simulatorFlags are the user's program, and how to run it.
type simulatorFlags struct {
	*problemFlags
	argv        []string // after --
	timeout     string
	keepRunning bool
	passedOn    []string
}

func (p *problemFlags) offerSimulator() *simulatorFlags {
	s := &simulatorFlags{problemFlags: p}
	p.Flags().StringVar(&s.timeout, "timeout", "", p.T("the longest `TIME` for one simulation, as in 10m"))
	p.Flags().BoolVar(&s.keepRunning, "keep-running", false, p.T("start the simulator once for each job, and exchange a line for each scenario"))
	p.offerNames(&s.passedOn, "pass-on", p.T("the `NAMES` of brakerisk's flags that stand after -- on purpose, as in seed,output"))
	return s
}

// timeLimit is 0 where --timeout is missing or no time.
func (s *simulatorFlags) timeLimit() time.Duration {
	limit, _ := time.ParseDuration(s.timeout)
	return limit
}

// split takes the simulator off the arguments, and checks the flags against it.
func (s *simulatorFlags) split(args []string) (paths []string, err error) {
	if dash := s.ArgsLenAtDash(); dash == len(args) {
		return nil, words.New("the simulator's command is missing after --")
	} else if dash >= 0 {
		args, s.argv = args[:dash], args[dash:]
	}
	for _, name := range []string{"timeout", "keep-running", "command-moved", "no-recheck", "pass-on"} {
		if s.has(name) && s.argv == nil {
			return nil, words.New("--{1} needs a simulator after --", name)
		}
	}
	for i, name := range s.passedOn {
		s.passedOn[i] = strings.TrimLeft(name, "-")
	}
	for _, word := range s.argv {
		bare := strings.TrimLeft(word, "-–—") // a word processor turns hyphens into dashes
		name, _, _ := strings.Cut(strings.ToLower(bare), "=")
		if isSlipOf(settings.Limit.Name, name) { // a gate that is lost would exit 0
			name = settings.Limit.Name
		}
		if bare != word && name != "help" && s.Flags().Lookup(name) != nil && !slices.Contains(s.passedOn, name) {
			return nil, words.New("{1} stands after --, so the simulator would get it. Move it before the --, or add --pass-on {2} there if it is meant for the simulator", sheet.Quote(word), name)
		}
	}
	if s.has("timeout") && s.timeLimit() <= 0 {
		return nil, words.New("--timeout takes a time above 0 with its unit, such as 30s or 10m")
	}
	return args, nil
}

// isSlipOf reports whether two names are equal once at most one letter is taken from each.
func isSlipOf(name, typed string) bool {
	shortened := func(word string) []string {
		all := []string{word}
		for i := range len(word) {
			all = append(all, word[:i]+word[i+1:])
		}
		return all
	}
	if len(typed) > len(name)+1 {
		return false
	}
	return slices.ContainsFunc(shortened(name), func(word string) bool { return slices.Contains(shortened(typed), word) })
}

// program is nil if the user gave none. It needs the problem to be loaded.
func (s *simulatorFlags) program() (*sim.Program, error) {
	if len(s.source.Question.Simulated()) == 0 {
		return nil, words.New("the target reads only inputs, so there is nothing to simulate")
	}
	if s.argv == nil {
		return nil, nil
	}
	program := &sim.Program{Command: s.argv, Timeout: s.timeLimit(), Jobs: 1, Seed: s.settings.Seed, Source: s.source}
	if s.keepRunning {
		program.Residents = &sim.Residents{Tell: func(m words.Message) { s.note(s.language.Say(m)) }}
	}
	if s.has(settings.Jobs.Name) {
		program.Jobs = s.settings.Jobs
	}
	named := sim.Names(s.argv)
	return program, cmp.Or(program.Check(), keepApart("output", s.output.path, named...), keepApart("export", s.output.export, named...))
}

// untilSignalled lets a signal end the simulators too. Elsewhere it simply ends the program.
func untilSignalled(ctx context.Context) (context.Context, context.CancelFunc) {
	signals := slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGHUP}, signal.Ignored) // as in the background, or under nohup
	return signal.NotifyContext(ctx, append(signals, syscall.SIGTERM, syscall.SIGQUIT)...)
}

func presented(faults []sim.Fault) (list []present.Fault) {
	for _, f := range faults {
		list = append(list, present.Fault{Row: f.Row, Cause: f.Reason(), Stderr: f.Stderr})
	}
	return list
}

// repeat runs the methods, with the user's simulator if there is one, and no journal.
func (s *simulatorFlags) repeat(ctx context.Context, problem study.Problem) (study.Repetition, error) {
	if s.argv == nil {
		return study.Repeat(ctx, problem, s.settings)
	}
	program, err := s.program()
	if err != nil {
		return study.Repetition{}, err
	}
	ctx, stop := untilSignalled(ctx)
	defer stop()
	defer program.Residents.Close()
	// One seed at a time, so that the runs get the same numbers whatever --jobs is.
	inTurn := s.settings
	inTurn.Jobs, problem.Simulate = 1, program.Simulator()
	result, err := study.Repeat(ctx, problem, inTurn)
	if s.output.bar.clear(); ctx.Err() != nil {
		return result, interrupted
	}
	if faults, ok := errors.AsType[*sim.Faults](err); ok {
		s.PrintErr(tables.Text(s.presenter().Failed(problem, presented(faults.Runs)), colourful(s.stderr)))
		return result, failed
	}
	return result, err
}

// needsSpace refuses a simulator for repeat where it would have no use.
func (s *simulatorFlags) needsSpace(paths []string) error {
	if s.argv != nil && (len(paths) == 0 || !sheet.IsSpace(paths[0])) {
		return words.New("repeat takes a simulator only with a space; a table must hold its outcomes, to judge the methods by")
	}
	return nil
}
