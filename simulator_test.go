//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

const study = "active todo.csv --inputs gap,speed,glance --rate margin<0 --budget 120 --format json "

// newStudy makes a folder with todo.csv, and labelled.csv with the outcomes too.
func newStudy(t *testing.T) (dir string, scenarios []scenario) {
	dir = t.TempDir()
	todo, labelled, rng := "gap,speed,glance\n", "gap,speed,glance,margin\n", rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		s := scenario{15 + 60*rng.Float64(), 20 * rng.Float64(), rng.Float64()}
		row := fmt.Sprintf("%v,%v,%v", s.Gap, s.Speed, s.Glance)
		scenarios, todo, labelled = append(scenarios, s), todo+row+"\n", labelled+fmt.Sprintf("%s,%v\n", row, s.margin())
	}
	write(t, dir, "todo.csv", todo)
	write(t, dir, "labelled.csv", labelled)
	return dir, scenarios
}

func write(t *testing.T, dir, name, text string) {
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func lines(dir, name string) []string {
	text, _ := os.ReadFile(filepath.Join(dir, name))
	return strings.Fields(string(text))
}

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

func fromLabels(t *testing.T, dir string) result {
	return finished(t, run(t, dir, strings.Replace(study, "todo", "labelled", 1)))
}

func TestOneEstimateThreeWays(t *testing.T) {
	t.Parallel()
	dir, scenarios := newStudy(t)
	want := fromLabels(t, dir)
	if got := finished(t, run(t, dir, study+"--jobs 4 -- sim")); got != want || len(lines(dir, "calls.log")) != 120 {
		t.Errorf("through a simulator: %+v, want %+v", got, want)
	}
	batches := study + "--journal batches.jsonl --next batch.csv"
	o := run(t, dir, batches)
	for o.status == 3 {
		// Up to 12 rows come back, reversed, as a German spreadsheet saves them.
		rows, back := lines(dir, "batch.csv")[1:], "MARGIN;brakerisk_row\r\n"
		for _, line := range slices.Backward(rows[:min(len(rows), 12)]) {
			row, _ := strconv.Atoi(strings.Split(line, ",")[0])
			back += strings.Replace(fmt.Sprintf("%v;%d\r\n", scenarios[row-1].margin(), row), ".", ",", 1)
		}
		write(t, dir, "back.csv", back)
		o = run(t, dir, batches+" --results back.csv --results back.csv")
	}
	if got := finished(t, o); got != want {
		t.Errorf("through batches: %+v, want %+v", got, want)
	}
}

// signalAfter starts the study, and signals it once so many more simulations have begun.
func signalAfter(t *testing.T, dir string, calls int, delay time.Duration, signal syscall.Signal) (status int) {
	calls += len(lines(dir, "calls.log"))
	cmd, ended := command(dir, study+"--jobs 2 -- sim"), make(chan error, 1)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() { ended <- cmd.Wait() }()
	for len(lines(dir, "calls.log")) < calls && len(ended) == 0 {
		time.Sleep(time.Millisecond)
	}
	time.Sleep(delay)
	cmd.Process.Signal(signal)
	<-ended
	return cmd.ProcessState.ExitCode()
}

func TestKillsLoseOnlyRunsInFlight(t *testing.T) {
	t.Parallel()
	const kills, jobs = 20, 2
	dir, _ := newStudy(t)
	rng := rand.New(rand.NewPCG(1, 1))
	if status := signalAfter(t, dir, 3, 0, syscall.SIGINT); status != 130 {
		t.Errorf("Ctrl-C gave status %d", status)
	}
	for range kills {
		signalAfter(t, dir, rng.IntN(7), time.Duration(rng.IntN(8000))*time.Microsecond, syscall.SIGKILL)
	}
	got, want := finished(t, run(t, dir, study+"-- sim")), fromLabels(t, dir)
	if calls := len(lines(dir, "calls.log")); got != want || calls > 120+jobs*(kills+1) {
		t.Errorf("%+v from %d calls, want %+v", got, calls, want)
	}
}

func TestATimeOutEndsChildrenToo(t *testing.T) {
	t.Parallel()
	dir, _ := newStudy(t)
	write(t, dir, "slow.sh", "(sleep 1; touch survived) & wait\n")
	o := run(t, dir, study+"--pilot 2 --jobs 2 --timeout 100ms -- sh slow.sh")
	time.Sleep(1500 * time.Millisecond)
	if _, err := os.Stat(filepath.Join(dir, "survived")); err == nil || o.status != 1 || !strings.Contains(o.stderr, "timed out") {
		t.Errorf("a child survived, or: %+v", o)
	}
}

func TestTheStoredJournalGivesItsEstimate(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	journal, _ := os.ReadFile("testdata/journal-v1.jsonl")
	write(t, dir, "j", string(journal))
	line := "active testdata/example/scenarios.csv --inputs gap,speed,glance --rate margin<0 --format json --journal " + dir + "/j --next " + dir + "/b.csv --budget "
	got := finished(t, run(t, ".", line+"60"))
	if math.Abs(got.Estimate-0.17564570125427373) > 1e-12 || math.Abs(got.High-0.18287451405334829) > 1e-9 || got.Simulations != 60 {
		t.Errorf("got %+v", got)
	}
	if o := run(t, ".", line+"80"); o.status != 3 {
		t.Errorf("it cannot be extended: %+v", o)
	}
}
