package grade

import (
	"math"

	"github.com/brakerisk/brakerisk/internal/words"
)

// Finding is one thing that the feedback says.
type Finding struct {
	Kind kind          `json:"kind"`
	Text words.Message `json:"text"`
}

type kind string

const (
	noHits           kind = "no hits"
	rawHitRate       kind = "raw hit rate"
	missedDanger     kind = "missed danger"
	infiniteVariance kind = "infinite variance"
	biased           kind = "biased"
	tooNarrow        kind = "too narrow"
	tooWide          kind = "too wide"
	poorAim          kind = "poor aim"
	cannotTell       kind = "cannot tell"
)

// explainedIn is the step of the classes that explains each.
var explainedIn = map[kind]string{
	noHits: "--step 3", rawHitRate: "--step 4", missedDanger: "--step 7", infiniteVariance: "--step 6",
	biased: "--step 5", tooNarrow: "active --step 11", tooWide: "active --step 11", poorAim: "--step 8",
}

func finding(k kind, text words.Message) Finding {
	if explainedIn[k] != "" {
		text = words.New("{0} See brakerisk lesson {1}.", explainedIn[k]).Because(text)
	}
	return Finding{k, text}
}

const z95 = 1.96

var percent, count = words.Percent, words.Count

// diagnose gives the first cause of a failure, since the others may follow from it.
func (r Result) diagnose() (findings []Finding) {
	summary := r.Methods[0]
	if !r.isUnbiased || !r.covers || !r.isPrecise {
		findings = append(findings, r.cause())
	}
	if !r.isInformative && (r.isPrecise || r.reach > 2*z95*summary.RMSE) {
		findings = append(findings,
			finding(tooWide, words.New("Your intervals are too wide to say anything: they reach {1} of the risk to each side, while your typical error is {2}. A 95% interval reaches 1.96 standard errors: the terms' standard deviation over √n.",
				percent(r.reach), percent(summary.RMSE))))
	}
	if findings != nil {
		return findings
	}
	const wasteful = 3 // times the reach that would do
	if r.reach > wasteful*z95*summary.RMSE && r.reach > harmless {
		findings = append(findings, finding(tooWide, words.New("Your intervals pass, but are wider than they need be: they reach {1} of the risk to each side, while your typical error is {2}.",
			percent(r.reach), percent(summary.RMSE))))
	}
	const leastUsual = 90 // of 100 sound intervals, all but 1 time in 90
	if math.Abs(summary.Bias) > max(z95*r.biasError, harmless) {
		findings = append(findings,
			finding(cannotTell, words.New("These seeds cannot tell whether your mean error of {1} is luck or a small bias. Try another --seed.",
				words.Signed(percent(summary.Bias)))))
	}
	if r.held < leastUsual {
		inDraws, found := r.causeInDraws()
		if found {
			return append(findings, inDraws)
		}
		findings = append(findings,
			finding(cannotTell, words.New("These seeds cannot tell whether it is luck that only {1} of your intervals held, or whether they are a little too narrow. Try another --seed.",
				count(r.held))))
	}
	return findings
}

// runsWhere counts the seeds.
func (r Result) runsWhere(holds func(*attempt) bool) (runs int) {
	for i := range r.attempts {
		if holds(&r.attempts[i]) {
			runs++
		}
	}
	return runs
}

func (r Result) blindRuns() int {
	return r.runsWhere(func(a *attempt) bool { return a.estimate.Blind() })
}

func (r Result) isBlind() bool { return r.blindRuns() > seeds/2 }

func (r Result) cause() Finding {
	summary := r.Methods[0]
	if r.isBlind() {
		return finding(noHits, words.New("In {1} of {2} runs, none of your draws was dangerous. So these seeds cannot tell whether your formula is right. Aim the draws at the danger, and weigh them.",
			count(r.blindRuns()), count(seeds)))
	}
	if !r.isUnbiased && summary.Bias > 0 && r.runsWhere((*attempt).givesHitRate) > seeds/2 {
		return finding(rawHitRate,
			words.New("Your estimate is the raw hit rate of your draws, with no weights, and is {1} times the risk. Count each hit as its weight: its density in real traffic over its density in your draws.",
				words.Digits(1+summary.Bias, 3)))
	}
	inDraws, found := r.causeInDraws()
	switch {
	case found:
		return inDraws
	case !r.isUnbiased:
		return finding(biased, words.New("Your estimate is off by {1} on average, and your draws do not show why. A weight must be the density in real traffic over the very density that you drew from, and not the other way round. Divide the hits' weights by the number of draws.",
			words.Signed(percent(summary.Bias))))
	case !r.covers && r.reach < z95*summary.RMSE:
		return finding(tooNarrow,
			words.New("Your intervals are too narrow. With your typical error of {1} they should reach about {2} of the risk to each side, but they reach {3}. A 95% interval reaches 1.96 standard errors: the terms' standard deviation over √n.",
				percent(summary.RMSE), percent(z95*summary.RMSE), percent(r.reach)))
	case !r.covers:
		return finding(cannotTell,
			words.New("Your intervals are wide enough on average, yet only {1} held, and these seeds cannot tell why. Check that each lies around its own estimate.",
				count(r.held)))
	}
	return finding(poorAim, words.New("Your typical error is {1}, and this level allows {2}. Spend a part of the budget on finding the danger, and aim the other draws at it.",
		percent(summary.RMSE), percent(r.mostError)))
}

// causeInDraws looks for a part of the danger, or of the traffic, that the draws seldom or never reach.
func (r Result) causeInDraws() (Finding, bool) {
	summary := r.Methods[0]
	e, found := r.worstEdge(true)
	switch { // an edge is the cause only if the estimates lack what lies beyond it
	case found && e.isCutOff() && summary.Estimates.Median < 1-e.beyond[0]/2:
		return finding(missedDanger,
			words.New("Your proposal misses a part of the danger: about {1} of the risk lies at {0} than any of your hits (we leave out the first half of your draws, which may be a pilot). No weight can make up for what is never drawn, so give every dangerous scenario a chance. -o FILE.html shows what you miss.",
				percent(e.beyond[0])).Because(r.side(e))), true
	case found && !e.isCutOff() && summary.Estimates.Median < 1:
		return finding(infiniteVariance,
			words.New("Your hits thin out so fast that their weights seem to have infinite variance: about {1} of the risk lies at {0} than any of your hits (we leave out the first half of your draws, which may be a pilot). Most runs then come out too low, and a rare one far too high. Spread your draws wider.",
				percent(e.beyond[0])).Because(r.side(e))), true
	}
	// Σw lacks the traffic that is not drawn, so Σwy/Σw is mostly too high. Other edges may leave out as much again.
	const mostly = 0.62 * seeds // luck gives more once in 100 gradings
	if r.runsWhere(func(a *attempt) bool { return a.estimate.Value > a.Exact }) < mostly {
		return Finding{}, false
	}
	e, found = r.worstEdge(false)
	found = found && e.thinsOut() && summary.Estimates.Median < 1/math.Pow(1-e.beyond[0], 2)
	return finding(infiniteVariance,
		words.New("Your draws thin out so fast that their weights seem to have infinite variance: about {1} of real traffic lies at {0} than any of your draws (we leave out the first half of your draws, which may be a pilot). If you divide by the sum of the weights, that is why most runs come out too high. Spread your draws wider, or divide by the number of draws.",
			percent(e.beyond[0])).Because(r.side(e))), found
}

func (r Result) side(e edge) words.Message {
	name := r.attempts[0].Inputs[e.input].Name
	if e.isHigh {
		return words.New("a higher {1}", name)
	}
	return words.New("a lower {1}", name)
}
