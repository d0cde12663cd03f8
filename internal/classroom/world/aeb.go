// Package world holds the built-in worlds beside the car: emergency braking, a blind spot and
// a curve. It also knows when a proposal's weights have infinite variance.
package world

import (
	"math"

	"github.com/brakerisk/brakerisk/scenario"
)

// RearEnd is a conflict in which two cars drive at one speed and the lead
// car brakes to a halt while the driver behind looks away.
type RearEnd struct {
	Speed        float64 // of both cars, m/s
	Distance     float64 // between them, m
	Deceleration float64 // of the lead car, m/s²
	Glance       float64 // s until the driver looks back at the road
}

// AEB is automatic emergency braking. It brakes as hard as the road allows,
// Delay seconds after the time to collision has fallen to Trigger seconds.
type AEB struct {
	Trigger, Delay float64
}

// ImpactSpeeds simulates the conflict twice and returns the closing speeds at
// contact, m/s. A speed of 0 means no crash.
func (a AEB) ImpactSpeeds(car scenario.Car, r RearEnd) (without, with float64) {
	lag := car.FurtherDistance(r.Speed) / r.Speed // of the brakes, whoever applies them
	driver := r.Glance + car.Reaction + lag
	system := r.timeToCollisionFallsTo(a.Trigger) + a.Delay + lag
	return r.impactSpeed(driver, car.Deceleration()), r.impactSpeed(min(driver, system), car.Deceleration())
}

// timeToCollisionFallsTo solves gap(t) = limit · closing speed(t) for a
// follower that has not braked yet.
func (r RearEnd) timeToCollisionFallsTo(limit float64) float64 {
	t := math.Sqrt(limit*limit+2*r.Distance/r.Deceleration) - limit
	if leadStops := r.Speed / r.Deceleration; t > leadStops {
		return r.Distance/r.Speed + leadStops/2 - limit
	}
	return t
}

// impactSpeed walks through the phases in which both accelerations are
// constant. In each, the gap is a parabola in time.
func (r RearEnd) impactSpeed(brakesAt, deceleration float64) float64 {
	leadStops, followerStops := r.Speed/r.Deceleration, brakesAt+r.Speed/deceleration
	now, gap, closing := 0.0, r.Distance, 0.0
	for _, end := range []float64{min(leadStops, brakesAt), max(leadStops, brakesAt), followerStops} {
		end = min(end, followerStops)
		gain := 0.0 // the rate at which the closing speed grows
		if now < leadStops {
			gain += r.Deceleration
		}
		if now >= brakesAt {
			gain -= deceleration
		}
		if squared := closing*closing + 2*gain*gap; squared > 0 {
			// The gap closes at the mean of the first and last closing speed.
			if impact := math.Sqrt(squared); 2*gap <= (closing+impact)*(end-now) {
				return impact
			}
		}
		span := end - now
		now, gap, closing = end, gap-closing*span-gain*span*span/2, closing+gain*span
	}
	return 0
}

// RearEndGrid lays size⁴ conflicts over the ranges below, each with a weight
// for how often it occurs. The weights sum to 1. Ranges and weights are
// illustrative: they are fitted to no driving data.
func RearEndGrid(size int) (conflicts []RearEnd, weights []float64) {
	total := 0.0
	for i := range size * size * size * size {
		place := func(from, to float64) float64 {
			step := i % size
			i /= size
			return from + (to-from)*(float64(step)+0.5)/float64(size)
		}
		r := RearEnd{Glance: place(0, 4), Deceleration: place(1, 9), Distance: place(5, 80), Speed: place(8, 36)}
		speed := (r.Speed - 20) / 6                         // normal: 20 ± 6 m/s
		headway := math.Log(r.Distance/r.Speed/1.5) / 0.5   // log-normal: median 1.5 s
		exponentials := (r.Deceleration-1)/2 + r.Glance/0.7 // means: 2 m/s² above 1, and 0.7 s
		weight := math.Exp(-speed*speed/2-headway*headway/2-exponentials) / r.Distance
		conflicts, weights, total = append(conflicts, r), append(weights, weight), total+weight
	}
	for i := range weights {
		weights[i] /= total
	}
	return conflicts, weights
}
