package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts brakerisk and a simulator, sim, on the PATH.
func TestMain(m *testing.M) {
	testscript.Main(inEnglish{m}, map[string]func(){"brakerisk": main})
}

type inEnglish struct{ *testing.M }

func (m inEnglish) Run() int {
	os.Setenv("LC_ALL", "C")
	if signal.Ignored(os.Interrupt) { // as in a shell's background job; the programs that we start must not inherit that
		signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	}
	// As a program of its own, sim starts ten times as fast as this one.
	commands := filepath.SplitList(os.Getenv("PATH"))[0]
	output, err := exec.Command("go", "build", "-buildvcs=false", "-o", commands, "./testdata/sim").CombinedOutput()
	if err != nil {
		fmt.Println(string(output), err)
		return 1
	}
	// The examples start Python hundreds of times, and a version manager's wrapper adds 0.1 s to each.
	python, err := exec.Command("python3", "-c", "import os, sys; print(os.path.dirname(sys.executable), end='')").Output()
	if err == nil {
		os.Setenv("PATH", strings.Join(slices.Insert(filepath.SplitList(os.Getenv("PATH")), 1, string(python)), string(os.PathListSeparator)))
	}
	return m.M.Run()
}

func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{Dir: "testdata/scripts", Setup: func(env *testscript.Env) error {
		return os.CopyFS(env.WorkDir, os.DirFS("testdata/example"))
	}, Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits}})
}

// exits N COMMAND... runs a command, which must end with that status.
func exits(script *testscript.TestScript, _ bool, args []string) {
	status, err := 0, script.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		script.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		script.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// scenario has the margin of testdata/sim.
type scenario struct{ Gap, Speed, Glance float64 }

func (s scenario) margin() float64 { return s.Gap - s.Speed*(1.1+s.Glance) - s.Speed*s.Speed/13.734 }

type outcome struct {
	stdout, stderr string
	status         int
}

func command(dir, line string) *exec.Cmd {
	cmd := exec.Command("brakerisk", strings.Fields(line)...)
	cmd.Dir = dir
	return cmd
}

func run(t *testing.T, dir, line string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := command(dir, line)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		if _, exited := errors.AsType[*exec.ExitError](err); !exited {
			t.Fatal(err)
		}
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// need skips a test that lacks a program, except in CI.
func need(t *testing.T, programs ...string) {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "" {
			t.Fatal(err)
		} else if err != nil {
			t.Skip(err)
		}
	}
}

func TestBadInputGetsOneLine(t *testing.T) {
	t.Parallel()
	const table = "active testdata/example/aeb.csv --inputs speed "
	for line, want := range map[string]string{
		"--mu 0": "--mu must be", "--reaction -1": "--reaction must be", "--mu NaN": "--mu", "--gravity Inf": "--gravity", "--mu 0,7": "such as 0.7",
		"-n 0": "--samples must be", "-n 1e30": "10,000,000,000", "-n 2.5": "whole", "--methods best": "weighted-plain", "--road ice --mu 0.2": "--road sets --mu",
		"--format pdf": "markdown", "--lang fr": "zh", "--nope": "--nope", "verfy": "did you mean verify", "verify x": "no argument", "--hit-rate 1%": "cannot be reached",
		"--hit-rate 20% --bias 1": "only one", "--methods tuned -n 5": "at least 40", "--budget 1e9": "at most", "-o no/such/x.txt": "--output",
		"sweep": "--vary", "sweep --vary mu=0.1:1:0": "step above 0", "sweep --vary mu=1:0.1:0.1": "rises", "sweep --vary mu=1:1e9:1": "more than 200",
		"sweep --vary colour=1,2": "reaction", "sweep --vary mu=0,1": "--mu must be", "sweep --vary mu=1,2 --road ice": "--road sets", "sweep --vary hit-rate=1%": "cannot be reached",
		"replay b1nonsense": "no scenario ID", "replay": "one scenario ID", "lesson --step 13": "--step", "lesson --no-answers --format json": "--no-answers", "active --noise 2": "--noise", "lesson third": "or active", "help nosuch": "no command", "serve --listen 80": "HOST:PORT",
		"active --mean x": "needs a table", "active --batch 1 --variance design": "--batch 2", "active --problem aeb --gap-min 3": "does not apply", "active --precision 0": "above 0",
		"active nothing.csv --inputs a --mean b": "cannot read nothing.csv", "repeat --methods ratio": "does not apply", table: "name a target",
		"active --limit 2": "between 0% and 100%", "active --limit low": "such as 1e-3", "active --limit 1% --methods random": "in rounds", "active --range 0:1": "only to --mean",
		table + "--mean impact --range 5:1": "LOW:HIGH", table + "--mean impact --range 0:inf": "LOW:HIGH", table + "--slope impact~speed --limit 1": "cannot be proved",
		table + "--mean impact --versus impact>0": "needs --rate", "active --versus margin<1": "needs a table", table + "--mean impact --keep-running": "needs a simulator",
		table + "--mean impact --limit 9": "needs --range", table + "--total impact --limit 9 --smooth": "needs --range", "active --whole-table": "only to a table",
		"active --limit 1% --limit 50%": "only once", table + "--mean impact --range 0:9 --range 0:99": "only once", table + "--mean impact --among=": "is empty",
		table + "--mean y -- sim --limit 1%": "--pass-on limit", table + "--mean y --pass-on seed -- sim --seed 1 -budget=9": "--pass-on budget",
		"-output=r.html": "two dashes", table + `--inputs 12"wheel --mean impact`: `no column "12\"wheel"`,
		"--extra-inputs 49": "0 to 48", "-n 1e7 --export x.csv": "at most", "active --inflate -1": "such as 1.5", table + "--mean impact --inflate 0.5": "built-in", table + "--mean impact --methods oracle": "does not apply",
		table + "--mean crash": "it has: speed, distance", table + "--mean impact --total impact": "two targets", table + "--rate impact": "--rate takes",
		table + "--mean y -- no-such-program": "cannot start", table + "--mean impact --timeout 1s": "needs a simulator", table + "--mean impact -o testdata/example/aeb.csv": "would overwrite",
	} {
		if got := run(t, ".", line); got.status != 2 || got.stdout != "" || strings.Count(got.stderr, "\n") != 1 || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: %+v, want %q", line, got, want)
		}
	}
}

func TestJSONIgnoresLanguageAndJobs(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"--budget 100", "repeat --repeats 3 --budget 50", "sweep --vary mu=0.1,0.5 --budget 50", "active --problem aeb --scenarios 2401 --budget 50"} {
		english, chinese := run(t, ".", line+" --format json --jobs 1"), run(t, ".", line+" --format json --jobs 4 --lang zh")
		if english != chinese || !json.Valid([]byte(english.stdout)) || !strings.Contains(english.stdout, `"schema": 1`) {
			t.Errorf("%s:\n%+v\n%+v", line, english, chinese)
		}
	}
}

// The JSON library ignores a tag that it does not know, which would nest the whole result.
func TestAResultsKeysStandBesideTheSchema(t *testing.T) {
	t.Parallel()
	var result struct{ Schema, Exact float64 }
	err := json.Unmarshal([]byte(run(t, ".", "--methods random --format json").stdout), &result)
	if err != nil || result.Schema != 1 || result.Exact == 0 {
		t.Errorf("got %+v, %v", result, err)
	}
}

// slow leaves a test to make test-all.
func slow(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
}

var longTests = flag.Bool("long", false, "also run the studies of make bench-tests")

// long leaves a test to make bench-tests.
func long(t *testing.T) {
	if !*longTests {
		t.Skip("long")
	}
}

func TestRepeatLearnsFromTheSameOutputsAsActive(t *testing.T) {
	t.Parallel()
	need(t, "env")
	dir, uniform := t.TempDir(), "[[input]]\nname = %q\ndistribution = \"uniform\"\nmin = %v\nmax = %v\n"
	os.WriteFile(filepath.Join(dir, "road.toml"), fmt.Appendf(nil, uniform+uniform, "gap", 15, 90, "speed", 1, 20), 0o666)
	const rest = " road.toml --rate crash==1 --budget 50 --methods active --format json -- env FAULT=flag sim"
	var once struct{ Estimate float64 }
	var repeated struct {
		Methods []struct{ Estimate struct{ Median float64 } }
	}
	json.Unmarshal([]byte(run(t, dir, "active"+rest).stdout), &once)
	json.Unmarshal([]byte(run(t, dir, "repeat --repeats 1"+rest).stdout), &repeated)
	if len(repeated.Methods) != 1 || repeated.Methods[0].Estimate.Median != once.Estimate {
		t.Errorf("%v, and repeated %v", once, repeated)
	}
}
