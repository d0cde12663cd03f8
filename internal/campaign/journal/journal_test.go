package journal

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/campaign/sim"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

const table = "x,road,note\n1.23456789,dry,a\n2,wet,\n3,dry,c\n4,dry,d\n"

func temporary(t testing.TB, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func settingsFor(t testing.TB, text string, kind sheet.Kind, of string) Settings {
	source, err := sheet.Table{}.Open(t.Context(), temporary(t, "t.csv", text), sheet.Asked{Inputs: []string{"x", "road"}, Kind: kind, Of: of})
	if err != nil {
		t.Fatal(err)
	}
	return Settings{Source: source, Tell: func(words.Message) {}}
}

// open checks that a journal which is refused stays as it was.
func open(t testing.TB, s Settings, text []byte) (*Journal, error) {
	path := temporary(t, "j.jsonl", string(text))
	j, err := Open(path, s)
	if err == nil {
		t.Cleanup(func() { j.Close() })
	} else if after, _ := os.ReadFile(path); !bytes.Equal(after, text) {
		t.Error("a refused journal was changed")
	}
	return j, err
}

func plan(base []float64, rows ...int) active.Plan {
	p := active.Plan{Weight: 1, Base: base, Distinct: true}
	for _, row := range rows {
		p.Draws = append(p.Draws, active.Draw{Run: scenario.Run{Row: row}, Mass: 0.25, Chance: 1})
	}
	return p
}

func take(t testing.TB, j *Journal, text string, corrects bool) (int, error) {
	return j.Take(temporary(t, "b.csv", text), sheet.Format{}, corrects)
}

// written has one round of two draws, and both results.
func written(t testing.TB) (*Journal, []byte) {
	j, _ := open(t, settingsFor(t, table, sheet.Mean, "y"), nil)
	j.Remember(plan([]float64{0}, 1, 2))
	if n, err := take(t, j, "brakerisk_row,y,z\n1,5.123456789,1\n2,0,inf\n", false); n != 2 {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(j.Path())
	return j, text
}

func says(err error, want string) bool { return err != nil && strings.Contains(err.Error(), want) }

func TestEveryFieldOfAPlanIsKept(t *testing.T) {
	j, _ := written(t)
	p := active.Plan{Base: []float64{1}, Replicates: [][]float64{{2}, {3}}, Distinct: true, Weight: 4, Growth: 5, KeepPilot: true, Forecast: 6, Reach: active.Reach{Weight: 7, Rise: 8, Fall: 9, Low: 10, High: 11, Centre: 12}, Fresh: active.Fresh{Expected: 1, Aimed: 0.5, Rise: 2, Fall: 3, Outside: 4}, Summary: search.Summary{Models: []string{"gp"}, Fit: 9, Fallback: search.Pilot},
		Draws: []active.Draw{{Run: scenario.Run{Row: 3, Inputs: []float64{3, 0}}, Mass: 1, Chance: 2, Predicted: []float64{3}, Scout: true, Bet: &active.Bet{Weight: 4, Shift: 5}}}}
	for _, value := range []reflect.Value{reflect.ValueOf(p), reflect.ValueOf(p.Draws[0])} {
		for field, v := range value.Fields() {
			if v.IsZero() {
				t.Errorf("set %s here, and store it in a journal", field.Name)
			}
		}
	}
	j.Remember(p)
	again, _ := open(t, j.Settings, j.file.text)
	if got, found, done := again.Recall(1); !reflect.DeepEqual(got, p) || !found || done {
		t.Errorf("%+v, %v, %v", got, found, done)
	}
}

func TestEveryTornEndIsSurvived(t *testing.T) {
	first, text := written(t)
	for end := range len(text) + 1 {
		if nearEnd := bytes.ContainsRune(text[max(end-3, 0):min(end+3, len(text))], '\n'); end%17 != 0 && !nearEnd {
			continue
		}
		j, err := open(t, first.Settings, text[:end])
		if err != nil {
			t.Fatalf("cut at %d: %v", end, err)
		}
		if whole := bytes.Count(text[:min(end+1, len(text))], []byte("\n")); j.Done() != max(0, whole-2) {
			t.Fatalf("cut at %d: %d results", end, j.Done())
		}
		j.UseSimulator(sim.Identity{Command: []string{"sim"}}, false)
		after, _ := os.ReadFile(j.Path())
		if again, err := open(t, first.Settings, after); err != nil || again.Done() != j.Done() || again.Simulator.Command == nil || !bytes.HasSuffix(after, []byte("\n")) {
			t.Fatalf("cut at %d, then written to: %v", end, err)
		}
	}
}

func TestDamageIsRefusedByLine(t *testing.T) {
	j, text := written(t)
	for at := 0; at < len(text)-1; at += 3 {
		damaged := bytes.Clone(text)
		damaged[at] ^= 1
		if _, err := open(t, j.Settings, damaged); !says(err, "line "+strconv.Itoa(1+bytes.Count(text[:at], []byte("\n")))+":") {
			t.Fatalf("byte %d: %v", at, err)
		}
	}
}

func TestLocks(t *testing.T) {
	j, _ := written(t)
	if _, err := Open(j.Path(), j.Settings); !says(err, "another brakerisk") {
		t.Errorf("opened twice: %v", err)
	}
	var told words.Message
	j.file.tell = func(m words.Message) { told = m }
	if entries, err := j.file.load(syscall.ENOLCK); err != nil || len(entries) != 4 || !says(told, "cannot be locked") {
		t.Errorf("with no locks: %v, %v", err, told)
	}
}

func TestAFailedWriteIsNoBadInput(t *testing.T) {
	j, _ := written(t)
	j.file.handle.Close()
	j.file.handle, _ = os.Open(j.Path())
	err := j.UseSimulator(sim.Identity{Command: []string{"sim"}}, false)
	if _, failed := errors.AsType[words.Failure](err); !failed || !says(err, "what it holds is safe") || j.Simulator.Command != nil {
		t.Errorf("got %v", err)
	}
}

func TestAJournalThatIsLostIsSaved(t *testing.T) {
	for name, harm := range map[string]func(path string) error{
		"deleted":     os.Remove,
		"overwritten": func(path string) error { return os.WriteFile(path, []byte("other"), 0o600) },
		"replaced": func(path string) error {
			text, _ := os.ReadFile(path)
			return os.Rename(temporary(t, "other", string(text)), path)
		},
	} {
		j, _ := written(t)
		path := j.Path()
		if harm(path) != nil {
			continue // Windows protects an open file
		}
		err := j.Close()
		saved, _ := os.ReadFile(j.Path())
		if again, _ := open(t, j.Settings, saved); again.Done() != 2 || (j.Path() == path) != (name == "deleted") || says(err, "go on with --journal "+j.Path()) == (name == "deleted") {
			t.Errorf("%s: %v, in %s", name, err, j.Path())
		}
	}
}

func TestResults(t *testing.T) {
	for rows, want := range map[string]string{
		"1,1.235,DRY,5.1235\n3,,,1\n":   "1 new",
		"3,3,dry,1\n3,3,dry,1\n4,,,":    "1 new",
		"3,3,dry,1\n1,,,5\n":            `row 3, column "y": "5" conflicts with the earlier result 5.123456789 of scenario 1`,
		"3,3,dry,1\n3,3,dry,2\n":        "conflicts",
		"3,4,dry,1\n":                   `row 2, column "x": it holds "4", but scenario 3 has "3"`,
		"3,3,wet,1\n":                   `column "road"`,
		"3,3,dry,1\n4,4,dry,1\n":        "scenario 4 was not asked for",
		"2.5,,,1\n":                     "scenario 2.5 was not asked for",
		"3,3,dry,NaN\n1,,,NA\n4,,,NA\n": "0 new <nil>",
		"3,3,dry,inf\n":                 "only a condition can use",
	} {
		j, _ := written(t)
		j.Remember(plan([]float64{0}, 3))
		n, err := take(t, j, "brakerisk_row,x,road,y\n"+rows, false)
		if got := fmt.Sprint(n, " new ", err); !strings.Contains(got, want) || j.Done() != 2+n {
			t.Errorf("%q: %s", rows, got)
		}
	}
}

// After a correction a later round's Base must be what it would have been all
// along, also for a slope, which is measured from the run that is corrected.
func TestACorrectionReachesLaterRounds(t *testing.T) {
	j, _ := open(t, settingsFor(t, "x,road\n1,a\n2,a\n3,a\n4,a\n", sheet.Slope, "y~x"), nil)
	j.Remember(plan(make([]float64, 5), 1, 2))
	take(t, j, "brakerisk_row,y\n1,100\n2,4\n", false)
	j.Remember(plan([]float64{-24, -24, 0.25, 0.25, 0.5}, 3)) // of (0, 0) and (−96, 1), from the first run
	if n, err := take(t, j, "brakerisk_row,y\n1,2\n", true); n != 1 {
		t.Fatal(err)
	}
	again, _ := open(t, j.Settings, j.file.text)
	second, _, _ := again.Recall(1)
	target := again.Target().Centred([]float64{2, 1})
	if slope := target.Value(second.Base); math.Abs(slope-2) > 1e-9 || target.Outcome([]float64{100, 1})[0] != 0 {
		t.Errorf("slope %v from %v", slope, second.Base)
	}
}

func TestAChangedTable(t *testing.T) {
	_, text := written(t)
	for _, c := range []struct{ old, new, plain, vouched string }{
		{"1.23456789", "1.2345678900000001", "", ""},
		{",d\n", ",e\n", "in these columns: note", ""},
		{"3,dry", "3.5,dry", "the order of x", "the order of x"},
		{"4,dry,d\n", "", "had 4 rows", "had 4 rows"},
	} {
		s := settingsFor(t, strings.Replace(table, c.old, c.new, 1), sheet.Mean, "y")
		for _, want := range []string{c.plain, c.vouched} {
			j, err := open(t, s, text)
			if s.TableChanged = false; err == nil {
				_, err = open(t, s, j.file.text)
			}
			if s.TableChanged = true; (err == nil) != (want == "") || err != nil && !says(err, want) {
				t.Errorf("%+v: %v", c, err)
			}
		}
	}
}

func TestReuseFindsRowsByWhatTheyHold(t *testing.T) {
	first, _ := written(t)
	for _, c := range []struct{ table, earlier, want string }{
		{table, "", "1:1 2:+Inf "},
		{"x,road,note\n2,wet,\n1.23456789,dry,other\n1.2345679,dry,a\n", "", "3:1 1:+Inf "},
		{"x,road\n3,dry\n3,dry\n3,dry\n4,dry\n", "Road;x;z\ndry;3,0;7\ndry;3;8\ndry;4;\nwet;3;9\n", "1:7 2:8 "},
		{table, "brakerisk_row,x,road,z\n1,3,dry,7\n", "3:7 "},
		{table, "x,road,z\n9,dry,7\n", "found nothing to use"},
	} {
		j, _ := open(t, settingsFor(t, c.table, sheet.Rate, "z<5"), nil)
		path := first.Path()
		if c.earlier != "" {
			path = temporary(t, "earlier.csv", c.earlier)
		}
		err, got := j.Reuse([]string{path}, sheet.Format{}, false), ""
		again, _ := open(t, j.Settings, j.file.text)
		for _, run := range Plain(again.Reused) {
			got += fmt.Sprintf("%d:%v ", run.Row, run.Outputs[0])
		}
		if got != c.want && !says(err, c.want) {
			t.Errorf("%+v: %q, %v", c, got, err)
		}
	}
}

func FuzzJournal(f *testing.F) {
	first, text := written(f)
	f.Add([]byte(`{"round":{"number":2,"weight":1,"base":[0],"draws":[{"row":3,"chance":1}]}`))
	f.Add([]byte(`{"correction":{"row":1,"outputs":{"y":2}}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		j, err := open(t, first.Settings, append(append(bytes.Clone(text), sealed(line)...), '\n'))
		if _, clean := errors.AsType[words.Message](err); err != nil && !clean || err == nil && j.Done() != 2 {
			t.Errorf("got %v", err)
		}
	})
}

// A search through the names for every cell would copy them each time. The bytes show that where a clock could not.
func TestTheWorkOnABatchGrowsInStepWithItsColumns(t *testing.T) {
	allocated := func(columns int) float64 {
		header, row := "x,road", "1,dry"
		for j := range columns {
			header, row = header+",c"+strconv.Itoa(j), row+",2"
		}
		j, _ := open(t, settingsFor(t, header+"\n"+row+"\n", sheet.Mean, "y"), nil)
		j.Remember(plan([]float64{0}, 1))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		taken, err := take(t, j, "brakerisk_row,y,"+header+"\n1,5,"+row+"\n", false)
		runtime.ReadMemStats(&after)
		if taken != 1 {
			t.Fatal(err)
		}
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	ratio := allocated(3000) / allocated(300)
	if ratio > 15 {
		t.Errorf("10 times the columns take %.0f times the bytes", ratio)
	}
}
