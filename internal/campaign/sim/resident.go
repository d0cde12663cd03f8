package sim

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/process"
	"github.com/brakerisk/brakerisk/internal/words"
)

// runKey names the run in each line that goes to a simulator which stays up, and in its answer.
const runKey = "brakerisk_run"

// Residents are the simulators that stay up between runs: one for each job.
type Residents struct {
	Tell func(words.Message)

	mu     sync.Mutex
	idle   []*resident
	warned bool // of a first answer that is late; or one has come
}

// resident is one process. It has ended once lines is closed.
type resident struct {
	stdin    io.WriteCloser
	lines    chan []byte
	stderr   *tail
	kill     context.CancelCauseFunc
	ending   error           // why it has ended
	answered map[string]bool // the runs that it has done
}

func (p Program) startResident() (*resident, error) {
	ctx, kill := context.WithCancelCause(context.Background())
	r := &resident{lines: make(chan []byte), stderr: &tail{keep: keptOfStderr, overflow: kill}, kill: kill, answered: map[string]bool{}}
	output, stdout := io.Pipe()
	cmd := process.Command(ctx, p.Command)
	cmd.Stdout, cmd.Stderr = stdout, r.stderr
	r.stdin, _ = cmd.StdinPipe() // if this fails, so does the start
	err := cmd.Start()
	if err != nil {
		kill(nil)
		return nil, p.cannotStart(err)
	}
	go func() {
		r.ending = whyEnded(ctx, cmd, cmd.Wait())
		if r.ending != nil {
			process.EndChildren(cmd) // they must not run beside its successor
		}
		stdout.Close()
	}()
	go func() {
		scanner := bufio.NewScanner(output)
		scanner.Buffer(nil, mostOutput)
		for scanner.Scan() {
			r.lines <- bytes.Clone(scanner.Bytes())
		}
		kill(tooMuchOutput()) // unless it has ended, a line was too long
		io.Copy(io.Discard, output)
		close(r.lines)
	}()
	return r, nil
}

// exchange has a resident do one run. After a fault, the next run gets a new one.
func (p Program) exchange(ctx context.Context, job Job) (outputs sheet.Record, stderr string, fault, err error) {
	r := p.Residents.take()
	if r == nil {
		r, err = p.startResident()
	}
	if err != nil {
		return nil, "", nil, err
	}
	r.stderr.reset()
	line := p.input(job).With(sheet.Record{
		{Name: runKey, Cell: sheet.Cell{Text: strconv.Itoa(job.Number)}},
		{Name: sheet.SeedColumn, Cell: sheet.Cell{Text: strconv.Itoa(job.Seed(p.Seed))}},
	})
	go r.stdin.Write(append(line.JSON(), '\n')) // it may never read; if it has ended, its answer is missed
	const patience = 5 * time.Second
	late := time.AfterFunc(patience, p.Residents.warn)
	outputs, fault = r.answer(ctx, job)
	late.Stop()
	if ctx.Err() != nil && fault != nil { // the answer may have been waiting, while we were suspended
		waiting, lateFault := r.answerAtOnce(job)
		if lateFault == nil {
			outputs, fault = waiting, nil
		}
	}
	if twice, is := errors.AsType[answeredTwice](fault); is {
		r.end(0)
		return nil, "", nil, twice.Message
	}
	if fault == nil {
		fault = p.check(job, outputs)
	}
	if fault == nil {
		p.Residents.keep(r)
		return outputs, "", nil, nil
	}
	if ctx.Err() != nil && r.answersAtItsEnd(job) {
		fault = words.New("it answered only when its input was closed; it must read one line at a time, and flush its output after each answer, as print(…, flush=True) does in Python")
	}
	r.end(0)
	return outputs, r.stderr.text(), fault, nil
}

// answer waits for the line that names a run. Any other is chatter.
func (r *resident) answer(ctx context.Context, job Job) (sheet.Record, error) {
	for printed := 0; printed <= mostOutput; {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case line, open := <-r.lines:
			if !open && r.ending == nil {
				return nil, words.New("it ended with no line that starts with a JSON object, and has {1}", runKey)
			} else if !open {
				return nil, r.ending
			}
			printed += len(line) + 1
			if bytes.Contains(line, []byte(`"`+runKey+`"`)) {
				outputs, isAnswer, err := r.answerIn(line, job)
				if isAnswer {
					return outputs, err
				}
			}
		}
	}
	return nil, tooMuchOutput()
}

// answeredTwice ends a study, since the first of the two answers has been taken for a result.
type answeredTwice struct{ words.Message }

// answerIn reads a line that mentions the key. It is an answer only if it starts with the object.
func (r *resident) answerIn(line []byte, job Job) (outputs sheet.Record, isAnswer bool, err error) {
	line = bytes.TrimSpace(line)
	if !bytes.HasPrefix(bytes.TrimLeft(line[bytes.LastIndexByte(line, '\r')+1:], " \t\uFEFF"), []byte("{")) {
		return nil, false, nil
	}
	outputs, err = lastObject(line, nil)
	number, named := outputs.Get(runKey)
	switch {
	case err != nil:
		return nil, true, err
	case !named:
		return nil, false, nil
	case Same(number, sheet.Cell{Text: strconv.Itoa(job.Number)}, 0):
		r.answered[number.Text] = true
		return slices.DeleteFunc(outputs, func(f sheet.Field) bool { return f.Name == runKey || f.Name == sheet.SeedColumn }), true, nil
	case r.answered[number.Text]:
		return nil, true, answeredTwice{words.New("the simulator gave two answers for run {1}, and the first was taken for its result; let only its final line have {2}, and start a new --journal", number.Text, runKey)}
	}
	return nil, true, words.New("it answered for run {1}", sheet.Quote(number.Text))
}

// answerAtOnce takes an answer that is ready.
func (r *resident) answerAtOnce(job Job) (sheet.Record, error) {
	const atOnce = 300 * time.Millisecond
	ctx, cancel := context.WithTimeout(context.Background(), atOnce)
	defer cancel()
	return r.answer(ctx, job)
}

// answersAtItsEnd finds out whether an answer that is overdue was only held back.
func (r *resident) answersAtItsEnd(job Job) bool {
	r.stdin.Close()
	_, err := r.answerAtOnce(job)
	return err == nil
}

// end closes its input, and kills it if that is not enough within the time.
func (r *resident) end(grace time.Duration) {
	r.stdin.Close()
	defer time.AfterFunc(grace, func() { r.kill(nil) }).Stop()
	for range r.lines {
	}
}

func (rs *Residents) take() (r *resident) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	last := len(rs.idle) - 1
	if last >= 0 {
		r, rs.idle = rs.idle[last], rs.idle[:last]
	}
	return r
}

func (rs *Residents) keep(r *resident) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.idle, rs.warned = append(rs.idle, r), true
}

func (rs *Residents) warn() {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if !rs.warned {
		rs.Tell(words.New("the simulator has not answered yet. If it is not just slow: it must read one line at a time, put {1} into each answer, and then flush its output", runKey))
	}
	rs.warned = true
}

// Close tells each to end, by the end of its input. It does nothing if there are none.
func (rs *Residents) Close() {
	const grace = 10 * time.Second // to shut down
	if rs == nil {
		return
	}
	var ending sync.WaitGroup
	for r := rs.take(); r != nil; r = rs.take() {
		ending.Go(func() { r.end(grace) })
	}
	ending.Wait()
}

// Close ends the simulators that stay up. It may be called on a nil Program.
func (p *Program) Close() {
	if p != nil {
		p.Residents.Close()
	}
}
