package grade

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/process"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// Program is a student's estimator.
type Program struct {
	Command []string
	Timeout time.Duration // for one seed
}

// UsualTimeout is a hundred times what the starters take.
const UsualTimeout = 5 * time.Second

// attempt is a program's work on the problem of one seed.
type attempt struct {
	study.Problem
	task
	runs     []scenario.Run
	estimate importance.Estimate
}

// line is one that a program writes.
type line struct {
	Simulate            [][]*float64
	Estimate, Low, High *float64
}

const (
	longestLine = 16 << 20
	largest     = 1e9 // number that a program may write; no formula overflows within it
)

// run starts the program for one attempt, and leaves no process behind.
func (p Program) run(ctx context.Context, a *attempt) error {
	const grace = 500 * time.Millisecond // for a program to say its last words
	running, kill := context.WithCancel(ctx)
	defer kill()
	cmd, stderr := process.Command(running, p.Command), new(lastWords)
	cmd.Stderr = stderr
	stdin, _ := cmd.StdinPipe() // if these fail, so does the start
	stdout, _ := cmd.StdoutPipe()
	err := cmd.Start()
	if err != nil {
		return words.New("cannot start {1}: {0}", strconv.Quote(p.Command[0])).Because(errors.Unwrap(err))
	}
	context.AfterFunc(running, func() { stdout.Close() })
	// The end of its input makes a program that holds its output back show that.
	hangUp := func() {
		stdin.Close()
		time.AfterFunc(grace, kill)
	}
	var overdue atomic.Bool
	late := time.AfterFunc(p.Timeout, func() {
		overdue.Store(true)
		hangUp()
	})
	fault := a.converse(stdin, stdout, &overdue)
	if late.Stop() {
		hangUp()
	}
	io.Copy(io.Discard, stdout)
	kill()
	cmd.Wait()
	process.EndChildren(cmd)
	if fault == nil {
		return nil
	}
	return words.Failure{Message: words.New("the program failed on its seed {1}: {0}", strconv.Itoa(a.Seed)).
		Because(p.explain(fault, overdue.Load(), cmd.ProcessState.String(), stderr.String()))}
}

// explain adds to a fault what the program's end has shown.
func (p Program) explain(fault error, overdue bool, status, stderr string) error {
	switch {
	case fault == errHeldBack:
		return words.New("it answered only when its input was closed, after {1}. It must read one line at a time, and flush each line that it writes, as print(…, flush=True) does in Python",
			p.Timeout.String())
	case fault == errSilent && overdue:
		return words.New("it had not finished after {1}. Check that it flushes each line that it writes; if it is only slow, raise --timeout",
			p.Timeout.String())
	case fault == errSilent && stderr != "":
		return words.New("it ended with no estimate ({1}), and last said: {2}", status, stderr)
	case fault == errSilent:
		return words.New("it ended with no estimate ({1})", status)
	}
	return fault
}

var errSilent, errHeldBack = errors.New("no estimate"), errors.New("a late line")

// converse tells the task, and answers each line until the one with the estimate.
func (a *attempt) converse(stdin io.Writer, stdout io.Reader, overdue *atomic.Bool) error {
	tell, lines := json.NewEncoder(stdin), bufio.NewScanner(stdout)
	tell.Encode(a.task) // if it has stopped reading, its lines or their end say why
	lines.Buffer(nil, longestLine)
	for lines.Scan() {
		var l line
		text := bytes.TrimSpace(lines.Bytes())
		err := json.Unmarshal(text, &l)
		switch {
		case overdue.Load():
			return errHeldBack
		case len(text) == 0:
		case err == nil && l.Simulate != nil:
			margins, err := a.simulate(l.Simulate)
			if err != nil {
				return err
			}
			tell.Encode(struct {
				Margins []float64 `json:"margins"`
			}{margins})
		case err == nil && areNumbers(l.Estimate, l.Low, l.High) && *l.Low <= *l.High:
			a.estimate = importance.NewEstimate(*l.Estimate, len(a.runs))
			a.estimate.Low, a.estimate.High = *l.Low, *l.High
			return nil
		default:
			const shown = 80 // letters
			return words.New("it wrote {1}. A line must be JSON with simulate, a list of scenarios, or with the numbers estimate, low and high, and low at most high. Print anything else to stderr",
				fmt.Sprintf("%.*q", shown, text))
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return words.New("it wrote a line of more than {1} MiB", words.Count(longestLine>>20))
	}
	return errSilent
}

func areNumbers(values ...*float64) bool {
	return !slices.ContainsFunc(values, func(value *float64) bool { return value == nil || math.Abs(*value) > largest })
}

// simulate counts every run against the budget.
func (a *attempt) simulate(scenarios [][]*float64) (margins []float64, err error) {
	total := len(a.runs) + len(scenarios)
	if total > a.Budget {
		return nil, words.New("it asked for {1} simulations in all, but its budget is {2}",
			words.Count(total), words.Count(a.Budget))
	}
	runs := scenario.NewRuns(len(scenarios), len(a.Inputs), 1)
	for i, values := range scenarios {
		if len(values) != len(a.Inputs) || !areNumbers(values...) {
			return nil, words.New("its scenario {1} is not a list of {2} numbers within ±1e9, one for each input",
				words.Count(len(a.runs)+i+1), words.Count(len(a.Inputs)))
		}
		for j, value := range values {
			runs[i].Inputs[j] = *value
		}
	}
	err = a.Simulate(context.Background(), runs)
	a.runs, margins = append(a.runs, runs...), make([]float64, len(runs))
	for i, run := range runs {
		margins[i] = run.Outputs[0]
	}
	return margins, err
}

// lastWords keeps the end of a stream.
type lastWords struct{ end []byte }

func (w *lastWords) Write(p []byte) (int, error) {
	const kept = 240 // bytes: the place and the cause of a crash
	w.end = append(w.end, p...)
	w.end = w.end[max(len(w.end)-kept, 0):]
	return len(p), nil
}

func (w *lastWords) String() string {
	return strings.Join(strings.Fields(strings.ToValidUTF8(string(w.end), "")), " ")
}
