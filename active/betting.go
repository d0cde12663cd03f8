package active

import (
	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/importance"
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
	sign   float64 // 1 against "at least", and −1 against "at most"
	end    float64 // the most that sign·y can be
	rounds []bet
}

// The wealth that ends a two-sided 95% interval, and that which gives a verdict at 95%.
const intervalWealth, VerdictWealth = 40, 20

// No one stake suits all problems, so the money is split among four purses. The boldest
// is best where the model is never surprised, and the timid ones survive noise.
var (
	stakes = [...]float64{0.97, 0.4, 0.1, 0.02}
	split  = [...]float64{0.45, 0.3, 0.15, 0.1}
)

// wealth is K(t), summed over the purses. A poor early model can ruin the bold one, so
// some of the money is split anew before each round: about a quarter as the runs double.
func (g gambler) wealth(t float64) float64 {
	const anew, rich = 0.4, 1e100 // what is beyond rich is given away, so nothing overflows
	if g.sign*t > g.end {
		return rich
	}
	purses, drawn := split, 0.0
	for _, round := range g.rounds {
		n, total, room := float64(len(round.draws)), floats.Sum(purses[:]), round.room(t)
		drawn += n
		for j, stake := range stakes {
			purses[j] += anew * n / drawn * (split[j]*total - purses[j])
			for _, x := range round.draws {
				purses[j] = min(purses[j]*max(1-stake*x.less(t)/room, 0), rich)
			}
		}
	}
	return floats.Sum(purses[:])
}

// bound is the nearest t that the gambler has ruled out. It searches from far, the other end of the range.
func (g gambler) bound(far float64) float64 {
	const halvings = 40
	held, ruledOut := far, g.sign*g.end
	for range halvings {
		t := (held + ruledOut) / 2
		if g.wealth(t) >= intervalWealth {
			ruledOut = t
		} else {
			held = t
		}
	}
	return ruledOut
}

// proved is the betting interval, if every outcome lies in the range.
func (h history) proved() importance.Interval {
	low, high := h.gambler(-1).bound(h.outcomes.High), h.gambler(1).bound(h.outcomes.Low)
	return importance.Interval{Low: h.target.Scale() * min(low, high), High: h.target.Scale() * high}
}
