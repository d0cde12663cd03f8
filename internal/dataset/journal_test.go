package dataset

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/brakerisk/brakerisk/active"
)

// written returns a journal with one round of two draws and both results.
func written(t testing.TB) (table *Table, text []byte) {
	table, _ = readText(t, clean, false)
	path := filepath.Join(t.TempDir(), "j")
	j, err := OpenJournal(path, table, Sampling{})
	if err != nil {
		t.Fatal(err)
	}
	defer j.Close()
	j.AddPlan(active.Plan{Weight: 1, Base: []float64{0}, Draws: []active.Draw{{Unit: 0, Chance: 1}, {Unit: 1, Chance: 1}}}, 2)
	j.append(entry{Result: &resultEntry{1, []float64{1}}}, entry{Result: &resultEntry{2, []float64{0}}})
	if _, err := OpenJournal(path, table, Sampling{}); err == nil || !strings.Contains(err.Error(), "another brakerisk") {
		t.Errorf("opened twice: %v", err)
	}
	text, _ = os.ReadFile(path)
	return table, text
}

// reopen checks that a journal which is refused stays as it was.
func reopen(t *testing.T, table *Table, text []byte) (*Journal, error) {
	path := filepath.Join(t.TempDir(), "j")
	os.WriteFile(path, text, 0o600)
	j, err := OpenJournal(path, table, Sampling{})
	if err == nil {
		t.Cleanup(func() { j.Close() })
	} else if after, _ := os.ReadFile(path); !bytes.Equal(after, text) {
		t.Error("a refused journal was changed")
	}
	return j, err
}

func TestEveryTornEndIsSurvived(t *testing.T) {
	table, text := written(t)
	for end := range len(text) + 1 {
		j, err := reopen(t, table, text[:end])
		if err != nil {
			t.Fatalf("cut at %d: %v", end, err)
		}
		if whole := bytes.Count(text[:min(end+1, len(text))], []byte("\n")); j.Finished() != max(0, whole-2) {
			t.Fatalf("cut at %d: %d results", end, j.Finished())
		}
		j.UseCommand([]string{"sim"}, false)
		after, _ := os.ReadFile(j.Path)
		if again, err := reopen(t, table, after); err != nil || again.Finished() != j.Finished() || again.command == nil {
			t.Fatalf("cut at %d, then written to: %v", end, err)
		}
	}
}

func TestDamageIsRefusedByLine(t *testing.T) {
	table, text := written(t)
	for at := range len(text) - 1 {
		damaged := bytes.Clone(text)
		damaged[at] ^= 1
		line := "line " + strconv.Itoa(1+bytes.Count(text[:at], []byte("\n"))) + ":"
		if _, err := reopen(t, table, damaged); err == nil || !strings.Contains(err.Error(), line) {
			t.Fatalf("byte %d: %v", at, err)
		}
	}
}

func TestAFullDiskIsAClearError(t *testing.T) {
	table, text := written(t)
	j, _ := reopen(t, table, text)
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("this system has no /dev/full")
	}
	j.file.Close()
	j.file, j.repair = full, nil
	if err := j.UseCommand([]string{"sim"}, false); err == nil || !strings.Contains(err.Error(), "no space left") || j.command != nil {
		t.Errorf("got %v", err)
	}
}

func FuzzJournal(f *testing.F) {
	table, text := written(f)
	first := text[:bytes.IndexByte(text, '\n')+1]
	f.Add([]byte(`{"round":{"number":1,"weight":1,"base":[0],"draws":[{"row":2,"chance":1}]}`))
	f.Fuzz(func(t *testing.T, open []byte) {
		j, err := reopen(t, table, append(append(bytes.Clone(first), sealed(open)...), '\n'))
		if err != nil {
			refusedCleanly(t, err)
		} else if len(j.Batch()) != 1+len(j.Waiting()) {
			t.Error("the batch does not list the waiting rows")
		}
	})
}
