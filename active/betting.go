package active

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A gambler bets, draw by draw, against the claim that the value is at least t. Each
// draw gives an X whose mean is the value, and which is at most U. Starting from 1,
// with the stake c, the wealth is
//
//	K(t) = Π (1 + c·(t − X)/(U − t))
//
// If the claim is true no bet is favourable, so K ever reaches 1/α with a chance of at
// most α (Ville's inequality). That holds for any simulator, model and rule of stopping.
// See Waudby-Smith and Ramdas, arXiv:2010.09686, and Stark, arXiv:2201.02707.
//
// Against "at most t" the same gambler plays with every sign turned.
type gambler struct {
	sign     float64 // 1 against "at least", and −1 against "at most"
	end, far float64 // the most and the least that sign·y can be
	plain    bool    // the target is a single total
	rounds   []bet
}

// The wealths 1/α that rule out a claim. The upper end of an interval may be wrong one time
// in 25, and the lower end one in 100. That makes 5%, with most for the end that a gate needs.
const BelowWealth, AboveWealth = 25, 100

func (g *gambler) enough() float64 {
	if g.sign > 0 {
		return BelowWealth
	}
	return AboveWealth
}

// No one stake suits all problems, so the money is split among five purses. The boldest
// is best where the model is never surprised, and the timid ones survive noise.
var (
	stakes = [...]float64{0.97, 0.75, 0.4, 0.1, 0.02}
	split  = [...]float64{0.5, 0.2, 0.12, 0.1, 0.08}
)

// wealth is K(t), summed over the purses. If from and to differ, it is no more than the
// least K(t) between them. A poor early model can ruin the bold purse, so some of the money
// is split anew before each round: about a quarter as the bets double.
func (g *gambler) wealth(from, to float64) float64 {
	const anew, rich = 0.4, 1e100 // what is beyond rich is given away, so nothing overflows
	purses, placed := split, 0.0
	for _, b := range g.rounds {
		n, total := float64(len(b.draws)), floats.Sum(purses[:])
		placed += n
		for j := range purses {
			purses[j] += anew * n / placed * (split[j]*total - purses[j])
		}
		roomFrom, roomTo := b.room(from), b.room(to)
		for x := range b.each(g.sign) {
			worst := max(x.less(from), x.less(to))
			loss := min(max(worst/roomFrom, worst/roomTo), 1) // (X − t)/(U − t)
			for j, stake := range stakes {
				purses[j] = min(purses[j]*(1-stake*loss), rich)
			}
		}
	}
	return floats.Sum(purses[:])
}

// bound walks in from the end of the range, as long as the wealth is enough, times caution, at every t on the way.
func (g *gambler) bound(caution float64) float64 {
	const mostSteps, precision = 150, 1e-7
	ruledOut, step := g.end, (g.end-g.far)/2
	for range mostSteps {
		next := max(ruledOut-step, g.far)
		if g.wealth(g.sign*next, g.sign*ruledOut) >= caution*g.enough() {
			ruledOut, step = next, 1.5*step
		} else {
			step /= 3
		}
		if step < precision*math.Min(g.end-ruledOut, ruledOut-g.far) {
			break
		}
	}
	return g.sign * ruledOut
}
