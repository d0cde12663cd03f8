//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestVerifyExitsOneIfAFigureDisagrees(t *testing.T) {
	slow(t)
	t.Parallel()
	// The published risk is too low for a wet road, and the published hit rate too high for a wide proposal.
	got := run(t, ".", "verify --format csv --mu 0.5 --bias-gap-scale 20")
	for _, name := range []string{"risk from 40,000 random draws", "hit rate of 40,000 biased draws"} {
		_, rest, _ := strings.Cut(got.stdout, name)
		row, _, _ := strings.Cut(rest, "\n")
		if got.status != 1 || !strings.Contains(row, "disagrees") {
			t.Errorf("exit status %d, and %s%s", got.status, name, row)
		}
	}
}

// Each break is built into a program of its own.
func TestVerifyNamesWhatIsBroken(t *testing.T) {
	long(t)
	for name, c := range map[string]struct{ file, right, wrong, named string }{
		"no division by π":        {"active/round.go", "d.Mass/d.Chance", "d.Mass", "active-classic on the curve came out"},
		"classic's total doubled": {"active/classic.go", "floats.Add(t, r.term(i))", "floats.AddScaled(t, 2, r.term(i))", "active-classic on the curve came out"},
		"a tenth of the ESS":      {"importance/sums.go", "return s.sum * s.sum /", "return 0.1 * s.sum * s.sum /", "ESS: mean came out"},
		"a tenth of the error":    {"active/variance.go", "return math.Hypot(observed", "return 0.1 * math.Hypot(observed", "active on the curve: real over claimed"},

		"active with no correction": {"active/assisted.go", "floats.Add(t, r.term(i))", "_ = i", "active on the curve"},
		"plain's error doubled":     {"importance/weighted.go", "Within(unit*spread", "Within(2*unit*spread", "weighted-plain: real over claimed"},
		"self's error a third":      {"importance/weighted.go", "Within(spread,", "Within(spread/3,", "weighted-self: coverage"},
		"Σwy/n 3% too high":         {"importance/weighted.go", "unit*hits.sum/n,", "1.03*unit*hits.sum/n,", "weighted-plain came out"},
		"a tenth of the bootstrap":  {"active/bootstrap.go", "return stat.StdDev(sums, nil)", "return stat.StdDev(sums, nil) / 10", "active on the curve: real over claimed"},
		"shares that sum to 0.9":    {"active/shares.go", "len(rounds)), 1.0,", "len(rounds)), 0.9,", "active came out"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			source, _ := os.ReadFile(c.file)
			write(t, dir, "broken.go", strings.Replace(string(source), c.right, c.wrong, 1))
			overlay, _ := json.Marshal(struct{ Replace map[string]string }{map[string]string{c.file: filepath.Join(dir, "broken.go")}})
			write(t, dir, "overlay.json", string(overlay))
			output, _ := exec.Command("go", "run", "-overlay", filepath.Join(dir, "overlay.json"), ".", "verify").CombinedOutput()
			_, failures, _ := strings.Cut(strings.Join(strings.Fields(string(output)), " "), "Failed.")
			if !strings.Contains(failures, c.named) || !strings.HasSuffix(failures, "exit status 1") {
				t.Errorf("%s", output[max(0, len(output)-2000):])
			}
		})
	}
}

func TestVerifyPassesOnManySeeds(t *testing.T) {
	long(t)
	for seed := range 200 {
		t.Run(fmt.Sprint(seed+1), func(t *testing.T) {
			t.Parallel()
			if got := run(t, ".", fmt.Sprint("verify --jobs 1 --seed ", seed+1)); got.status != 0 || strings.Count(got.stdout, "cannot tell") > 1 {
				t.Error(got.stdout)
			}
		})
	}
}
