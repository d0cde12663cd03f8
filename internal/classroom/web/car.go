package web

import (
	"fmt"
	"math"
	"strings"

	"github.com/brakerisk/brakerisk/internal/words"
)

// sideView draws the car where it ends up. Its data-path holds where it is at
// even steps of time, for the front end to play.
func (r request) sideView() string {
	const start, room, frames = 62.0, 420.0, 24
	d, car := r.Drive(r.picked), r.Car
	perMetre := room / max(d.Gap, car.StoppingDistance(d.Speed), 1e-9)
	seconds := car.Duration(r.picked)
	var path []string
	for frame := range frames + 1 {
		path = append(path, fmt.Sprintf("%.1f",
			perMetre*min(car.Travelled(d.Speed, seconds*float64(frame)/frames), d.Gap)))
	}
	reacts := perMetre * car.UnbrakedDistance(d.Speed)
	brakes := perMetre * car.BrakingDistance(d.Speed)
	wall := start + perMetre*d.Gap
	picture := fmt.Sprintf(`<svg viewBox="0 0 520 92" aria-hidden="true"><path d="M0 50h520" stroke="#777" stroke-width="2"/>
<rect x="%[1]v" y="53" width="%.1[2]f" height="9" fill="#e69f00"/><rect x="%.1[3]f" y="53" width="%.1[4]f" height="9" fill="#0072b2"/>
<rect x="%.1[5]f" y="8" width="12" height="42" fill="#555"/>
<g class="vehicle" data-path="%[6]s" data-seconds="%.2[7]f" style="transform:translateX(%[8]spx)">
<path d="M6 43v-11l9-2 7-11h21l9 11 10 3v10z" fill="currentColor"/><path d="M24 22h17l6 8h-28z" fill="#fff"/><circle cx="18" cy="44" r="6"/><circle cx="50" cy="44" r="6"/></g>
<g font-size="17"><rect x="62" y="72" width="14" height="14" fill="#e69f00"/><text x="82" y="85">%[9]s</text><rect x="270" y="72" width="14" height="14" fill="#0072b2"/><text x="290" y="85">%[10]s</text></g></svg>`,
		start, reacts, start+reacts, brakes, wall, strings.Join(path, " "), seconds, path[frames],
		text(r.T("reacts: {1} m", words.Digits(car.UnbrakedDistance(d.Speed), 3))),
		text(r.T("brakes: {1} m", words.Digits(car.BrakingDistance(d.Speed), 3))))
	x, proposal := []float64{d.Gap, d.Speed}, r.Proposal()
	weight := r.T("Weight = density in traffic / in the proposal = {1} / {2} = {3}",
		words.Digits(r.Prior.Density(x).Value(), 3),
		words.Digits(proposal.Density(x).Value(), 3),
		words.Either(math.IsInf(d.Weight, 0), ">1e308", words.Digits(d.Weight, 3)))
	outcome := text(r.T("Gap {1} m, speed {2} m/s.", words.Short(d.Gap), words.Short(d.Speed))) + " " +
		element("b", text(d.Outcome(r.Pen)))
	return element("div", picture+element("p", outcome)+element("p", text(weight)), "class",
		words.Either(d.Dangerous, "dangerous", "safe"))
}
