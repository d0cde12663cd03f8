package dataset

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/brakerisk/brakerisk/internal/words"
)

// Simulator is the user's program. It is started without a shell, once for
// each scenario.
type Simulator struct {
	Command []string
	Timeout time.Duration // for one run; 0 for none
	Jobs    int
}

// Fault is a row that the simulator failed on twice.
type Fault struct {
	Row    int    `json:"row"` // from 1
	Cause  string `json:"cause"`
	Stderr string `json:"stderr"` // its end
}

// Limits on what one run prints to each stream.
const (
	mostOutput = 64 << 20
	mostLine   = 1 << 20
)

// Check refuses a command that does not exist.
func (s Simulator) Check() error {
	if _, err := exec.LookPath(s.Command[0]); err != nil {
		return s.cannotStart(err)
	}
	return nil
}

func (s Simulator) cannotStart(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return words.New("cannot start the simulator {1}: {2}", strconv.Quote(s.Command[0]), err.Error())
}

// Run simulates the journal's waiting rows, and calls finished after it has
// recorded each. A fault does not keep the other rows from running.
func (s Simulator) Run(ctx context.Context, j *Journal, finished func()) ([]Fault, error) {
	rows := j.Waiting()
	faults := make([]Fault, len(rows))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(s.Jobs)
	for i, row := range rows {
		group.Go(func() error {
			for range 2 {
				outputs, fault, err := s.once(running, j.Table, row)
				if faults[i] = fault; err != nil {
					return err
				}
				if outputs != nil {
					defer finished()
					return j.append(entry{Result: &resultEntry{row + 1, outputs}})
				}
			}
			return nil
		})
	}
	err := group.Wait()
	return slices.DeleteFunc(faults, func(f Fault) bool { return f.Row == 0 }), err
}

// once returns outputs, or a fault of this row, or an error that ends the study.
func (s Simulator) once(study context.Context, t *Table, row int) ([]float64, Fault, error) {
	ctx, stop := context.WithCancelCause(study)
	defer stop(nil)
	if s.Timeout > 0 {
		defer time.AfterFunc(s.Timeout, func() { stop(fmt.Errorf("timed out after %s", s.Timeout)) }).Stop()
	}
	stdout, stderr := &tail{keep: mostLine, overflow: stop}, &tail{keep: 400, overflow: stop}
	cmd := exec.CommandContext(ctx, s.Command[0], s.Command[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(t.text.object(row)), stdout, stderr
	cmd.WaitDelay = time.Second // a child may hold the pipes open
	endWithChildren(cmd)
	err := cmd.Start()
	if err != nil && ctx.Err() == nil {
		return nil, Fault{}, s.cannotStart(err)
	}
	if err == nil {
		err = cmd.Wait()
	}
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		var outputs []float64
		if outputs, err = parseOutputs(stdout.text(), t.Question.Simulated()); err == nil {
			return outputs, Fault{}, nil
		}
	} else if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return nil, Fault{row + 1, err.Error(), stderr.text()}, study.Err()
}

// notFinite matches what Python and others write for numbers that JSON lacks.
var notFinite = regexp.MustCompile(`([:,\[]\s*)-?(NaN|Infinity)\b`)

// parseOutputs reads the named outputs from the last line.
func parseOutputs(stdout string, names []string) ([]float64, error) {
	line := stdout[strings.LastIndexAny(stdout, "\r\n")+1:]
	var object map[string]json.RawMessage
	if json.Unmarshal([]byte(notFinite.ReplaceAllString(line, `${1}null`)), &object) != nil || object == nil {
		return nil, fmt.Errorf("its last line is not a JSON object: %q", shorten(line, 60))
	}
	keys := slices.Sorted(maps.Keys(object))
	var outputs []float64
	for _, name := range names {
		i := find(keys, name)
		if i < 0 {
			return nil, fmt.Errorf("it gave no output %q, only: %s (if the table holds it, add it to --inputs)", name, shorten(strings.Join(keys, ", "), 100))
		}
		value, ok := parseNumber(string(object[keys[i]]))
		if !ok || math.Abs(value) > largest {
			return nil, fmt.Errorf("its output %q is not a finite number within ±1e50: %s", name, shorten(line, 100))
		}
		outputs = append(outputs, value)
	}
	return outputs, nil
}

// tail keeps the end of a stream, and stops a run that prints without end.
type tail struct {
	keep, written int
	end           []byte
	overflow      func(error)
}

func (t *tail) Write(p []byte) (int, error) {
	if t.written += len(p); t.written > mostOutput {
		t.overflow(fmt.Errorf("it printed more than %d MiB", mostOutput>>20))
	}
	if t.end = append(t.end, p...); len(t.end) > 2*t.keep {
		t.end = slices.Delete(t.end, 0, len(t.end)-t.keep)
	}
	return len(p), nil
}

func (t *tail) text() string {
	return strings.TrimSpace(strings.ToValidUTF8(string(t.end[max(0, len(t.end)-t.keep):]), ""))
}
