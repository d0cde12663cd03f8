package world

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"

	"github.com/brakerisk/brakerisk/scenario"
)

var (
	usualCar = scenario.Car{Reaction: 1.1, Mu: 0.7, Gravity: 9.81}
	prior    = scenario.Traffic{GapMin: 15, GapScale: 25, SpeedSD: 6}
)

func proposal(gapScale, speedMean, speedSD float64) scenario.Traffic {
	return scenario.Traffic{GapMin: 15, GapScale: gapScale, SpeedMean: speedMean, SpeedSD: speedSD}
}

func TestInfiniteVariance(t *testing.T) {
	for _, c := range []struct {
		proposal scenario.Traffic
		mu       float64
		w, wy    bool
	}{
		{proposal(5, 8, 6), 0.7, true, false}, {proposal(5, 8, 6), 0.45, true, false}, {proposal(5, 8, 6), 0.43, true, true},
		{proposal(12.5, 8, 6), 0.7, true, false}, {proposal(15, 8, 6), 0.1, false, false},
		{proposal(25, 8, 4.2), 0.7, true, true}, {proposal(25, 8, 4.3), 0.7, false, false},
	} {
		if w, wy := InfiniteVariance(prior, c.proposal), InfiniteHitVariance(scenario.Car{Reaction: 1.1, Mu: c.mu, Gravity: 9.81}, prior, c.proposal); w != c.w || wy != c.wy {
			t.Errorf("%+v: got %v, %v", c, w, wy)
		}
	}
}

// The truth is a count among random draws. On ice, part of the box is dangerous anyway.
func TestTheBlindSpotAddsItsRisk(t *testing.T) {
	const draws = 2_000_000
	for _, car := range []scenario.Car{usualCar, {Reaction: 1.1, Mu: 0.053, Gravity: 9.81}} {
		blind, rng, run, added := NewBlindSpot(car, prior), rand.New(rand.NewPCG(1, 1)), scenario.NewRuns(1, 2, 0), 0.0
		for range draws {
			if prior.Draw(rng, run); blind.Margin(scenario.Encounter(run[0].Inputs)) < 0 && car.Margin(scenario.Encounter(run[0].Inputs)) >= 0 {
				added++
			}
		}
		if want := draws * (blind.Risk(prior) - scenario.Risk(car, prior)); added < 100 || math.Abs(added-want) > 4*math.Sqrt(want) {
			t.Errorf("%+v: %v more hits, want %v", car, added, want)
		}
	}
}

// drive integrates two cars in small steps, and returns the impact speed. The
// follower brakes from the time at which brakes first says so.
func drive(gap, speed, leadSpeed, leadDeceleration, deceleration float64, brakes func(now, gap, closing float64) bool) float64 {
	const step = 2e-5
	for now := 0.0; speed > 0; now += step {
		if brakes(now, gap, speed-leadSpeed) {
			speed -= deceleration * step
		}
		leadSpeed = max(0, leadSpeed-leadDeceleration*step)
		if gap -= (speed - leadSpeed) * step; gap <= 0 {
			return speed - leadSpeed
		}
	}
	return 0
}

func TestImpactSpeedsMatchSmallSteps(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	between := func(from, to float64) float64 { return from + (to-from)*rng.Float64() }
	system, crashes, helped := AEB{Trigger: 1.2, Delay: 0.2}, 0, 0
	for range 200 {
		car := scenario.Car{Reaction: between(0, 2), Mu: between(0.1, 1), Gravity: 9.81}
		r := RearEnd{between(8, 36), between(5, 80), between(1, 9), between(0, 4)}
		triggered := math.Inf(1)
		driver := func(now, _, _ float64) bool { return now >= r.Glance+car.Reaction }
		both := func(now, gap, closing float64) bool {
			if gap <= system.Trigger*closing {
				triggered = min(triggered, now)
			}
			return driver(now, 0, 0) || now >= triggered+system.Delay
		}
		s := scenario.Scenario{Gap: r.Distance, Speed: r.Speed}
		without, with := system.ImpactSpeeds(car, r)
		got := []float64{without, with, car.ImpactSpeed(s)}
		want := []float64{
			drive(r.Distance, r.Speed, r.Speed, r.Deceleration, car.Deceleration(), driver),
			drive(r.Distance, r.Speed, r.Speed, r.Deceleration, car.Deceleration(), both),
			drive(s.Gap, s.Speed, 0, 0, car.Deceleration(), func(now, _, _ float64) bool { return now >= car.Reaction }),
		}
		if !floats.EqualApprox(got, want, 0.02) {
			t.Errorf("%+v %+v: got %v, want %v", car, r, got, want)
		}
		if !scalar.EqualWithinRel(car.StoppingDistance(car.SafeSpeed(s.Gap)), s.Gap, 1e-12) {
			t.Errorf("%+v: SafeSpeed(%v) does not stop there", car, s.Gap)
		}
		if end := car.Travelled(s.Speed, car.Duration(s)); !scalar.EqualWithinRel(end, min(s.Gap, car.StoppingDistance(s.Speed)), 1e-9) {
			t.Errorf("%+v %+v: the drive ends after %v m", car, s, end)
		}
		if without > 0 {
			crashes++
		}
		if with < without {
			helped++
		}
	}
	if crashes < 50 || helped < 20 {
		t.Errorf("the cases hold only %d crashes, %d of them eased", crashes, helped)
	}
}

func TestRearEndGrid(t *testing.T) {
	conflicts, weights := RearEndGrid(5)
	distinct := map[RearEnd]bool{}
	for _, c := range conflicts {
		distinct[c] = true
	}
	if len(distinct) != 625 || math.Abs(floats.Sum(weights)-1) > 1e-12 || floats.Min(weights) <= 0 {
		t.Errorf("%d conflicts, weights sum to %v", len(distinct), floats.Sum(weights))
	}
}

func TestTheStudyOfEmergencyBrakingHasTheSameCar(t *testing.T) {
	// A lead car that stops dead is an obstacle.
	without, _ := AEB{}.ImpactSpeeds(usualCar, RearEnd{Speed: 20, Distance: 40, Deceleration: 1e9})
	if !scalar.EqualWithinRel(without, usualCar.ImpactSpeed(scenario.Scenario{Gap: 40, Speed: 20}), 1e-6) {
		t.Errorf("the study of emergency braking has another car, which hits at %v m/s", without)
	}
}
