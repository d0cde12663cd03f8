package scenario

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
)

// This test holds for any StoppingDistance. The truth is a count among random draws.
func TestAllFollowsFromTheStoppingDistance(t *testing.T) {
	const draws = 400_000
	rng, run, hits := rand.New(rand.NewPCG(1, 1)), NewRuns(1, 2, 0), 0.0
	for range draws {
		prior.Draw(rng, run)
		s := Encounter(run[0].Inputs)
		if usualCar.Margin(s) < 0 {
			hits++
		}
		end := usualCar.Travelled(s.Speed, usualCar.Duration(s))
		if !scalar.EqualWithinRel(end, min(s.Gap, usualCar.StoppingDistance(s.Speed)), 1e-9) {
			t.Fatalf("%+v: the drive ends after %v m", s, end)
		}
	}
	want := draws * Risk(usualCar, prior)
	if math.Abs(hits-want) > 4*math.Sqrt(want) {
		t.Errorf("%v hits, where the exact risk gives %v", hits, want)
	}
	t.Logf("the risk is %.3f%%", 100*want/draws)
}

// Brakes that take 0.3 s to build up cost the way of 0.15 s, as a reaction of 1.25 s does.
func TestAddingBrakeBuildUp(t *testing.T) {
	t.Parallel()
	const usual = "return c.ReactionDistance(speed) + c.BrakingDistance(speed)"
	source, _ := os.ReadFile("braking.go")
	if !strings.Contains(string(source), usual+"\n") {
		t.Skip("the physics has been changed already")
	}
	changed, overlay := filepath.Join(t.TempDir(), "braking.go"), filepath.Join(t.TempDir(), "overlay.json")
	replacement, _ := json.Marshal(struct{ Replace map[string]string }{map[string]string{"braking.go": changed}})
	os.WriteFile(changed, []byte(strings.Replace(string(source), usual, usual+" + speed*0.3/2", 1)), 0o666)
	os.WriteFile(overlay, replacement, 0o666)
	output, err := exec.Command("go", "test", "-vet=off", "-overlay", overlay, "-v", "-run", "TestAllFollows").CombinedOutput()
	if err != nil || !strings.Contains(string(output), fmt.Sprintf("the risk is %.3f%%", 100*Risk(Car{1.25, 0.7, 9.81}, prior))) {
		t.Errorf("%v:\n%s", err, output)
	}
}
