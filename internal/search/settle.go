package search

import "math"

// Settling moves some of a round's draws to where they show on which side of a limit
// the value lies. A gambler can bet most if the draws follow the room that each candidate
// has to surprise. For a rare risk, to show "below", that is by weight. To show
// "above", it is where failures are predicted. With byWeight set, they all go by weight.
//
// Such draws teach little, so their share grows with the runs. Learning comes first
// for a small part of the runs that the proof will take, since a failure that the
// model predicts is no surprise.
func (o *Outlook) Settling(parts []Part, limit float64, byWeight bool) []Part {
	const (
		mostShare    = 0.95 // the rest keeps the model's doubt in check
		learningPart = 0.15 // of room/gap; a proof takes about 4·room/gap runs
	)
	sign, gap, end := 1.0, math.Abs(limit-o.Centre), o.Outcomes.High
	if limit < o.Centre {
		sign, end = -1, o.Outcomes.Low
	}
	learned := math.Pow(float64(len(o.Runs))*gap/(learningPart*(math.Abs(end-o.Centre)+gap)), 2)
	share := mostShare * learned / (1 + learned)
	if o.IsPilot || !(share > 0) {
		return parts
	}
	for k := range parts {
		parts[k].Share *= 1 - share
	}
	weighted := &parts[len(parts)-1]
	if byWeight {
		weighted.Share += share
		return parts
	}
	// The gap leaves some draws for what the model does not foresee.
	room := func(i int) float64 { return weighted.Weight(i) * (max(sign*(end-o.Expected(o.Eta(i))), 0) + gap) }
	return append([]Part{{share, room}}, parts...)
}

// Expected is the outcome that a prediction of a mean stands for. Outside a subset a
// scenario leaves the mean as it is, so there it counts as the Centre.
func (k Knowledge) Expected(eta []float64) float64 {
	if len(eta) > 1 {
		return eta[0] + k.Centre*(1-eta[len(eta)-1])
	}
	return eta[0]
}
