// Package sim gets outcomes from a user's simulator: by running it, or by handing
// out batches of scenarios and reading them back.
package sim

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/process"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// Job is a run with its number: a table's row, or on a space its place in the study, from 1.
type Job struct {
	Number int
	scenario.Run
	OwnSeed *int // that of a run from another study
}

// Seed is for the simulator's own randomness. It has 31 bits, which any program can take.
func (j Job) Seed(study uint64) int {
	if j.OwnSeed != nil {
		return *j.OwnSeed
	}
	return int(crc32.ChecksumIEEE(fmt.Appendf(nil, "%d:%d", study, j.Number)) >> 1)
}

// Program is the user's simulator. It is started without a shell, once for each
// scenario unless it has Residents.
type Program struct {
	Command   []string
	Timeout   time.Duration // for one run; 0 for none
	Jobs      int           // how many run at once
	Seed      uint64        // the study's
	Source    *sheet.Source
	Residents *Residents
}

// Fault is an attempt that failed.
type Fault struct {
	Row    int    `json:"row"` // the Job's number
	Cause  string `json:"cause"`
	Stderr string `json:"stderr"` // its end
	// Outputs are any that it gave all the same.
	Outputs sheet.Record `json:"outputs,omitempty"`
	// Why is Cause in any language. A journal does not keep it.
	Why *words.Message `json:"-"`
}

// mostOutput limits what one run prints to each stream.
const mostOutput = 64 << 20

const keptOfStderr = 400 // bytes, at its end

func tooMuchOutput() error {
	return words.New("it printed more than {1} MiB", words.Count(mostOutput>>20))
}

// Check refuses a command that cannot be started.
func (p Program) Check() error {
	path, err := exec.LookPath(p.Command[0])
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return p.cannotStart(words.New("no such program is on the PATH; write ./ before one in this folder"))
	case err != nil && !errors.Is(err, exec.ErrDot):
		return p.cannotStart(err)
	}
	line, isScript := strings.CutPrefix(firstLine(path), "#!")
	interpreter, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(line), "\t", " "), " ")
	_, err = os.Stat(interpreter)
	switch {
	case isScript && strings.HasSuffix(line, "\r"):
		return p.cannotStart(words.New("its lines end as on Windows, in CRLF; save it with LF"))
	case isScript && err != nil:
		return p.cannotStart(words.New("its first line names {1}, which does not exist", sheet.Quote(interpreter)))
	}
	return nil
}

// firstLine is empty for a file that cannot be read.
func firstLine(path string) string {
	const longest = 256 // that a system reads of a script's
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, longest))
	line, _, _ := strings.Cut(string(start), "\n")
	return line
}

func (p Program) cannotStart(err error) error {
	return words.New("cannot start the simulator {1}: {0}", strconv.Quote(p.Command[0])).Because(sheet.Cause(err))
}

// attempt returns outputs that serve the target, or a fault of this run, or an error that ends the study.
func (p Program) attempt(study context.Context, job Job) (sheet.Record, *Fault, error) {
	ctx, stop := context.WithCancelCause(study)
	defer stop(nil)
	if p.Timeout > 0 {
		defer time.AfterFunc(p.Timeout, func() { stop(words.New("timed out after {1}", p.Timeout.String())) }).Stop()
	}
	run := p.runOnce
	if p.Residents != nil {
		run = p.exchange
	}
	outputs, stderr, fault, err := run(ctx, job)
	switch {
	case fault == nil && err == nil:
		return outputs, nil, Shadowed(p.Source, job.Run, outputs)
	case study.Err() != nil || err != nil:
		return nil, nil, cmp.Or(study.Err(), err)
	}
	why, ok := errors.AsType[words.Message](fault)
	if !ok {
		why = words.New("it was ended by the system ({0})").Because(fault)
	}
	return nil, &Fault{job.Number, why.Error(), stderr, outputs, &why}, nil
}

// Afresh makes one run in a process of its own. It gets no second attempt.
func (p Program) Afresh(ctx context.Context, job Job) (sheet.Record, error) {
	if p.Residents != nil {
		p.Residents.Close() // one may hold a port or a licence
		defer p.Residents.Close()
	}
	outputs, fault, err := p.attempt(ctx, job)
	if fault != nil {
		return nil, words.Failure{Message: words.New("run {1} was made again to check its result, and failed: {0}", strconv.Itoa(job.Number)).Because(fault.Reason())}
	}
	return outputs, err
}

// runOnce starts the program for one run.
func (p Program) runOnce(attempt context.Context, job Job) (outputs sheet.Record, stderrEnd string, fault, err error) {
	ctx, stop := context.WithCancelCause(attempt)
	defer stop(nil)
	stdout, stderr := &tail{keep: mostOutput, overflow: stop}, &tail{keep: keptOfStderr, overflow: stop}
	cmd := process.Command(ctx, p.Command)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(append(p.input(job).JSON(), '\n')), stdout, stderr
	cmd.Env = append(os.Environ(), "BRAKERISK_RUN="+strconv.Itoa(job.Number), "BRAKERISK_SEED="+strconv.Itoa(job.Seed(p.Seed)))
	fault = cmd.Start()
	if fault != nil && ctx.Err() == nil {
		return nil, "", nil, p.cannotStart(fault)
	}
	if fault == nil {
		fault = cmd.Wait()
	}
	fault = whyEnded(ctx, cmd, fault)
	switch {
	case stdout.written > mostOutput:
		fault = tooMuchOutput()
	case fault == nil && !stdout.complete:
		fault = words.New("it ended while a program that it had started could still print; make it wait for that, or send that program's output elsewhere")
	case fault == nil:
		outputs, fault = lastObject(stdout.end, p.Source.Question.Simulated())
	}
	if fault == nil {
		fault = p.check(job, outputs)
	}
	if fault != nil && cmd.Process != nil {
		process.EndChildren(cmd) // they must not run beside its retry
	}
	return outputs, stderr.text(), fault, nil
}

// whyEnded is nil for a program that ended well.
func whyEnded(ctx context.Context, cmd *exec.Cmd, err error) error {
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case cmd.ProcessState.Exited():
		return words.New("exit status {1}", strconv.Itoa(cmd.ProcessState.ExitCode()))
	}
	return err
}

func (p Program) check(job Job, outputs sheet.Record) error {
	_, lack := p.Source.Outputs(job.Run, outputs)
	if lack == nil {
		return nil
	}
	if _, given := outputs.Get(lack.Column); given || sheet.Find(p.Source.Question.Simulated(), lack.Column) < 0 {
		return words.New("output {1}: {0}", sheet.Quote(lack.Column)).Because(lack.Why)
	}
	if _, inTable := p.Source.Scenario(job.Run).Get(lack.Column); inTable {
		return words.New("it gave no output {1}; to take that column from the table, add it to --inputs", sheet.Quote(lack.Column))
	}
	return words.New("it gave no output {1}; its last JSON object has: {2}", sheet.Quote(lack.Column), sheet.Shorten(sheet.List(outputs.Names()), 100))
}

// tail keeps the end of a stream, and stops a run that prints without end.
type tail struct {
	mu            sync.Mutex
	keep, written int
	end           []byte
	overflow      func(error)
	complete      bool // all that could write to the stream have closed it
}

// ReadFrom is how package exec fills it.
func (t *tail) ReadFrom(stream io.Reader) (int64, error) {
	count, err := io.Copy(struct{ io.Writer }{t}, stream)
	t.complete = err == nil
	return count, err
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.written += len(p)
	if t.written > mostOutput {
		t.overflow(tooMuchOutput())
		return len(p), nil
	}
	t.end = append(t.end, p...)
	if len(t.end) > 2*t.keep {
		t.end = slices.Delete(t.end, 0, len(t.end)-t.keep)
	}
	return len(p), nil
}

// reset starts on the next run of a simulator that stays up.
func (t *tail) reset() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.written, t.end = 0, nil
}

// text needs the stream to have ended.
func (t *tail) text() string {
	return strings.TrimSpace(strings.ToValidUTF8(string(t.end[max(0, len(t.end)-t.keep):]), ""))
}

// input is a job's scenario, with the largest float64 in place of infinity, which many readers of JSON refuse in any form.
func (p *Program) input(job Job) sheet.Record {
	r := p.Source.Scenario(job.Run)
	for i, f := range r {
		value, _ := f.Number()
		if !f.Quoted && math.IsInf(value, 0) {
			r[i].Cell = sheet.NumberCell(math.Copysign(math.MaxFloat64, value))
		}
	}
	return r
}
