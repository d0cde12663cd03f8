//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	study   = "active todo.csv --inputs gap,speed,glance --rate margin<0 --budget 80 --format json "
	onSpace = "active space.toml --rate margin<0 --budget 80 --format json "
)

// newStudy makes a folder with space.toml, todo.csv, and labelled.csv with the outcomes too.
func newStudy(t *testing.T) (dir string) {
	dir = t.TempDir()
	todo, labelled, rng := "gap,speed,glance\n", "gap,speed,glance,margin\n", rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		s := scenario{15 + 60*rng.Float64(), 20 * rng.Float64(), rng.Float64()}
		row := fmt.Sprintf("%v,%v,%v", s.Gap, s.Speed, s.Glance)
		todo, labelled = todo+row+"\n", labelled+fmt.Sprintf("%s,%v\n", row, s.margin())
	}
	write(t, dir, "todo.csv", todo)
	write(t, dir, "labelled.csv", labelled)
	write(t, dir, "space.toml", content("testdata", "space.toml"))
	return dir
}

func write(t *testing.T, dir, name, text string) {
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// content is empty for a file that does not exist.
func content(dir, name string) string {
	text, _ := os.ReadFile(filepath.Join(dir, name))
	return string(text)
}

func lines(dir, name string) []string { return strings.Fields(content(dir, name)) }

type result struct {
	Estimate, Low, High float64
	Simulations         int
}

func finished(t *testing.T, o outcome) (r result) {
	t.Helper()
	if err := json.Unmarshal([]byte(o.stdout), &r); err != nil || o.status != 0 || r.Low >= r.High {
		t.Fatalf("%v: %+v", err, o)
	}
	return r
}

// inBatches returns up to 12 rows at a time, reversed, as a German spreadsheet saves them.
func inBatches(t *testing.T, dir, line string, margin func(row int, s scenario) float64) result {
	line += "--next batch.csv"
	o := run(t, dir, line)
	for o.status == 3 {
		rows, back := lines(dir, "batch.csv"), "MARGIN;brakerisk_row;gap\r\n"
		gap := slices.Index(strings.Split(rows[0], ","), "gap")
		for _, text := range slices.Backward(rows[1:min(len(rows), 13)]) {
			var cells []float64
			for cell := range strings.SplitSeq(text, ",") {
				value, _ := strconv.ParseFloat(cell, 64)
				cells = append(cells, value)
			}
			row := int(cells[0])
			back += strings.ReplaceAll(fmt.Sprintf("%v;%d;%.2f\r\n", margin(row, scenario{cells[gap], cells[gap+1], cells[gap+2]}), row, cells[gap]), ".", ",")
		}
		write(t, dir, "back.csv", back)
		o = run(t, dir, line+" --results back.csv --results back.csv")
	}
	return finished(t, o)
}

func rightMargin(_ int, s scenario) float64 { return s.margin() }

// await waits until so many simulations have begun, or the study has ended.
func await(t *testing.T, cmd *exec.Cmd, calls int) (ended chan error) {
	ended = make(chan error, 1)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() { ended <- cmd.Wait() }()
	for len(lines(cmd.Dir, "calls.log")) < calls && len(ended) == 0 {
		time.Sleep(time.Millisecond)
	}
	return ended
}

func TestKillsAndBatchesLeaveTheEstimateAlone(t *testing.T) {
	slow(t)
	t.Parallel()
	for _, c := range []struct{ line, flag string }{{study, ""}, {onSpace, "--keep-running "}} {
		line, flag := c.line, c.flag
		t.Run(strings.Fields(line)[1], func(t *testing.T) {
			t.Parallel()
			const kills, jobs = 20, 2
			dir, rng := newStudy(t), rand.New(rand.NewPCG(1, 1))
			for range kills {
				cmd := command(dir, line+flag+"--jobs 2 -- sim")
				ended := await(t, cmd, len(lines(dir, "calls.log"))+rng.IntN(6))
				time.Sleep(time.Duration(rng.IntN(8000)) * time.Microsecond)
				cmd.Process.Kill()
				<-ended
			}
			got, want := finished(t, run(t, dir, line+"-- sim")), inBatches(t, dir, line+"--journal batches.jsonl ", rightMargin)
			if calls := len(lines(dir, "calls.log")); got != want || calls > 80+jobs*kills {
				t.Errorf("%+v from %d calls, but %+v through batches", got, calls, want)
			}
			if line == study && finished(t, run(t, dir, strings.Replace(study, "todo", "labelled", 1))) != want {
				t.Errorf("the labelled table does not give %+v", want)
			}
		})
	}
}

// sleeper is a simulator with a child, which shows by a file that it was left running.
const sleeper = "(echo >> calls.log started; while [ ! -e go ]; do sleep 0.02; done; touch survived) & wait\necho '{\"margin\": 1}'\n"

func survives(t *testing.T, dir string) bool {
	write(t, dir, "go", "")
	time.Sleep(200 * time.Millisecond)
	_, err := os.Stat(filepath.Join(dir, "survived"))
	return err == nil
}

func TestSignalsEndTheSimulatorsUnlessUnderNohup(t *testing.T) {
	t.Parallel()
	const line = study + "--budget 2 -- sh sleeper.sh"
	for _, c := range []struct {
		signal syscall.Signal
		nohup  bool
		status int
	}{{syscall.SIGINT, false, 130}, {syscall.SIGQUIT, false, 130}, {syscall.SIGTERM, false, 130}, {syscall.SIGHUP, true, 0}} {
		dir := newStudy(t)
		write(t, dir, "sleeper.sh", sleeper)
		cmd := command(dir, line)
		if c.nohup {
			cmd = exec.Command("nohup", cmd.Args...)
			cmd.Dir = dir
		}
		ended := await(t, cmd, 1)
		if cmd.Process.Signal(c.signal); !c.nohup {
			ended <- <-ended
		}
		left := survives(t, dir)
		if <-ended; cmd.ProcessState.ExitCode() != c.status || left && !c.nohup {
			t.Errorf("%+v: %v; a simulator was left: %v", c, cmd.ProcessState, left)
		}
	}
}

// GNU timeout puts its child into a process group of its own.
func TestATimeOutEndsChildrenToo(t *testing.T) {
	t.Parallel()
	need(t, "timeout")
	dir := newStudy(t)
	write(t, dir, "sleeper.sh", sleeper)
	write(t, dir, "wrapped.sh", "sh sleeper.sh & timeout 20 sh sleeper.sh; true")
	if o := run(t, dir, study+"--budget 2 --jobs 2 --timeout 200ms -- sh wrapped.sh"); survives(t, dir) || o.status != 1 || !strings.Contains(o.stderr, "timed out") {
		t.Errorf("a child survived, or: %+v", o)
	}
}

func TestARetryHasTheSameRunAndSeed(t *testing.T) {
	t.Parallel()
	dir := newStudy(t)
	write(t, dir, "once.sh", `echo $BRAKERISK_RUN:$BRAKERISK_SEED >> calls.log; mkdir tried$BRAKERISK_RUN && exit 1; echo '{"margin": 1}'`)
	o := run(t, dir, onSpace+"--budget 2 --seed 5 -- sh once.sh")
	if got := lines(dir, "calls.log"); !slices.Equal(got, []string{"1:1422594069", "1:1422594069", "2:407877832", "2:407877832"}) || !strings.Contains(o.stdout, `"retries": 2`) {
		t.Errorf("%v, %+v", got, o)
	}
}

func TestAJournalThatIsRemovedInMidRun(t *testing.T) {
	t.Parallel()
	for harm, c := range map[string]struct {
		status int
		saved  string
	}{"rm j": {0, "j"}, "echo > j": {1, "j.saved-1.jsonl"}} {
		dir := newStudy(t)
		write(t, dir, "harm.sh", "[ $BRAKERISK_RUN = 3 ] && "+harm+"; exec sim")
		o := run(t, dir, onSpace+"--budget 4 --journal j -- sh harm.sh")
		again := run(t, dir, onSpace+"--budget 4 --journal "+c.saved+" -- sh harm.sh")
		if o.status != c.status || !strings.Contains(o.stderr, c.saved+" ") && c.status == 0 || again.status != 0 || len(lines(dir, "calls.log")) != 4 {
			t.Errorf("%s: %+v, then %+v", harm, o, again)
		}
	}
}

// The row is known in every later round, so its correction moves the estimate
// by its share of the weight, however little its own round counts.
func TestACorrectionMovesTheEstimate(t *testing.T) {
	t.Parallel()
	const line = "active todo.csv --inputs gap,speed,glance --mean margin --budget 30 --format json "
	dir, wrong, right := newStudy(t), 0, 0.0
	before := inBatches(t, dir, line, func(row int, s scenario) float64 {
		if wrong == 0 {
			wrong, right = row, s.margin()
			return right + 10
		}
		return s.margin()
	})
	write(t, dir, "right.csv", fmt.Sprintf("brakerisk_row,margin\n%d,%v\n", wrong, right))
	if after := finished(t, run(t, dir, line+"--correct right.csv")); math.Abs(before.Estimate-after.Estimate-10.0/1000) > 1e-9 {
		t.Errorf("%+v, then %+v", before, after)
	}
}

// Run 1 only steers the proposal, and the last run is in the estimate.
func TestATunedStudyCanBeCorrected(t *testing.T) {
	t.Parallel()
	const line = onSpace + "--methods tuned "
	dir := newStudy(t)
	before := finished(t, run(t, dir, line+"-- sim"))
	write(t, dir, "pilot.csv", "brakerisk_row,margin\n1,-1000\n2,-1000\n")
	if after := finished(t, run(t, dir, line+"--correct pilot.csv -- sim")); after != before {
		t.Errorf("%+v, then %+v", before, after)
	}
	write(t, dir, "late.csv", "brakerisk_row,margin\n77,-1\n78,-1\n79,-1\n80,-1\n")
	if after := finished(t, run(t, dir, line+"--correct late.csv -- sim")); after.Estimate <= before.Estimate || len(lines(dir, "calls.log")) != 80 {
		t.Errorf("%+v, then %+v", before, after)
	}
}

func TestStoredJournalsGiveTheirEstimates(t *testing.T) {
	t.Parallel()
	const table = "testdata/example/scenarios.csv --inputs gap,speed,glance "
	for _, c := range []struct {
		journal, study string
		want           result
	}{
		{"journal-v1.jsonl", table + "--rate margin<0", result{Estimate: 0.17564570125427373, Simulations: 60}},
		{"journal-v1-waiting.jsonl", table + "--slope margin~speed --among margin<20 --results testdata/batch-v1.csv", result{Estimate: -1.1008816543269035, Simulations: 40}},
		{"journal-v2-table.jsonl", table + "--mean stopping --among margin<0", result{Estimate: 43.83799666685001, Simulations: 30}},
		{"journal-v2-space.jsonl", "testdata/space.toml --rate margin<0", result{Estimate: 0.22046728380731018, Simulations: 30}},
		{"journal-v3-table.jsonl", table + "--mean stopping --among margin<0", result{Estimate: 55.727244265761065, Simulations: 30}},
		{"journal-v3-space.jsonl", "testdata/space.toml --rate margin<0", result{Estimate: 0.2115213126688868, Simulations: 30}},
		{"journal-v4-table.jsonl", table + "--mean stopping --among margin<0", result{Estimate: 41.92850892590088, Simulations: 30}},
		{"journal-v4-space.jsonl", "testdata/space.toml --rate margin<0", result{Estimate: 0.16662819719363303, Simulations: 30}},
		{"journal-v5-table.jsonl", table + "--mean stopping --among margin<0", result{Estimate: 49.37510470530698, Simulations: 30}},
		{"journal-v5-space.jsonl", "testdata/space.toml --rate margin<0", result{Estimate: 0.19924159289628934, Simulations: 30}},
	} {
		dir := t.TempDir()
		write(t, dir, "j", content("testdata", c.journal))
		line := "active " + c.study + " --format json --journal " + dir + "/j --next " + dir + "/b.csv --budget "
		got := finished(t, run(t, ".", line+strconv.Itoa(c.want.Simulations)))
		if math.Abs(got.Estimate-c.want.Estimate) > 1e-10 || got.Simulations != c.want.Simulations {
			t.Errorf("%s: got %+v", c.journal, got)
		}
		if o := run(t, ".", "report --format json testdata/"+c.journal); !strings.Contains(c.journal, "waiting") &&
			math.Abs(finished(t, o).Estimate-c.want.Estimate) > 1e-10 {
			t.Errorf("%s, alone: got %+v", c.journal, o)
		}
		if o := run(t, ".", line+"80"); o.status != 3 {
			t.Errorf("%s cannot be extended: %+v", c.journal, o)
		}
	}
	dir := t.TempDir()
	if o := run(t, ".", "active "+table+"--mean margin --reuse testdata/journal-v1.jsonl --journal "+dir+"/j"); o.status != 3 || !strings.Contains(o.stderr, "60 of 60") {
		t.Errorf("version 1 cannot be reused: %+v", o)
	}
}

func TestOutputFilesKeepWhatTheyAre(t *testing.T) {
	t.Parallel()
	const line = "active --budget 10 -o "
	dir := t.TempDir()
	for name, mode := range map[string]os.FileMode{"locked.txt": 0o444, "shared.txt": 0o666} {
		write(t, dir, name, "old")
		os.Chmod(filepath.Join(dir, name), mode)
		os.Symlink(name, filepath.Join(dir, "to-"+name))
		o, locked := run(t, dir, line+"to-"+name), mode == 0o444
		if info, _ := os.Stat(filepath.Join(dir, name)); info.Mode() != mode || (content(dir, name) == "old") != locked || (o.status == 2) != locked {
			t.Errorf("%s has mode %v: %+v", name, info.Mode(), o)
		}
	}
	os.Symlink("/dev/stdout", filepath.Join(dir, "link"))
	cmd := exec.Command("sh", "-c", "{ echo before; brakerisk "+line+"link; echo after; } > log")
	cmd.Dir = dir
	if err, log := cmd.Run(), content(dir, "log"); err != nil || !strings.HasPrefix(log, "before\nActive") || !strings.HasSuffix(log, "\nafter\n") {
		t.Errorf("%v: the log is %q", err, log)
	}
}

func TestACrashedRunsChildrenEndBeforeItsRetry(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"", "--keep-running "} {
		dir := newStudy(t)
		write(t, dir, "crash.sh", "(while [ ! -e go ]; do sleep 0.02; done; touch survived) >/dev/null 2>&1 &\nexit 7\n")
		if o := run(t, dir, study+flag+"--budget 1 -- sh crash.sh"); survives(t, dir) || o.status != 1 {
			t.Errorf("%sa child survived, or: %+v", flag, o)
		}
	}
}

// The simulator stops brakerisk for longer than the time-out, and meanwhile answers.
func TestARunThatEndedWellIsNoTimeOut(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"", "--keep-running "} {
		dir := newStudy(t)
		write(t, dir, "stop.sh", `read line; kill -STOP $PPID; echo started >> calls.log; echo '{"brakerisk_run": 1, "margin": 1}'`)
		cmd := command(dir, onSpace+flag+"--budget 1 --timeout 500ms -- sh stop.sh")
		var stdout strings.Builder
		cmd.Stdout = &stdout
		ended := await(t, cmd, 1)
		for len(ended) == 0 {
			time.Sleep(600 * time.Millisecond)
			cmd.Process.Signal(syscall.SIGCONT)
		}
		if <-ended != nil || !strings.Contains(stdout.String(), `"failed_attempts": []`) {
			t.Errorf("%s%s", flag, stdout.String())
		}
	}
}

func TestAnInterruptThatIsIgnoredStaysSo(t *testing.T) {
	t.Parallel()
	dir := newStudy(t)
	write(t, dir, "poke.sh", `kill -INT $PPID; sleep 0.1; echo '{"margin": 1}'`)
	cmd := exec.Command("sh", "-c", "trap '' INT; exec brakerisk active space.toml --rate 'margin<0' --budget 1 -- sh poke.sh")
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
}
