package web

import (
	"fmt"
	"strings"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/scenario"
)

// sideView draws the car where it ends up. Its data-path holds where it is at
// even steps of time, for the front end to play.
func (r request) sideView(d study.Drive) string {
	const start, room, frames = 62.0, 420.0, 24
	say, car := r.Drive(d), d.Car
	perMetre := room / max(d.Gap, car.StoppingDistance(d.Speed), 1e-9)
	seconds := car.Duration(scenario.Scenario{Gap: d.Gap, Speed: d.Speed})
	var path []string
	for frame := range frames + 1 {
		path = append(path, fmt.Sprintf("%.1f", perMetre*min(car.Travelled(d.Speed, seconds*float64(frame)/frames), d.Gap)))
	}
	reacts, brakes, wall := perMetre*car.UnbrakedDistance(d.Speed), perMetre*car.BrakingDistance(d.Speed), start+perMetre*d.Gap
	picture := fmt.Sprintf(`<svg viewBox="0 0 520 92" aria-hidden="true"><path d="M0 50h520" stroke="#777" stroke-width="2"/>
<rect x="%[1]v" y="53" width="%.1[2]f" height="9" fill="#e69f00"/><rect x="%.1[3]f" y="53" width="%.1[4]f" height="9" fill="#0072b2"/>
<rect x="%.1[5]f" y="8" width="12" height="42" fill="#555"/>
<g class="vehicle" data-path="%[6]s" data-seconds="%.2[7]f" style="transform:translateX(%[8]spx)">
<path d="M6 43v-11l9-2 7-11h21l9 11 10 3v10z" fill="currentColor"/><path d="M24 22h17l6 8h-28z" fill="#fff"/><circle cx="18" cy="44" r="6"/><circle cx="50" cy="44" r="6"/></g>
<g font-size="17"><rect x="62" y="72" width="14" height="14" fill="#e69f00"/><text x="82" y="85">%[9]s</text><rect x="270" y="72" width="14" height="14" fill="#0072b2"/><text x="290" y="85">%[10]s</text></g></svg>`,
		start, reacts, start+reacts, brakes, wall, strings.Join(path, " "), seconds, path[frames], text(say.Reacts), text(say.Brakes))
	class := "safe"
	if d.Dangerous {
		class = "dangerous"
	}
	return element("div", picture+element("p", text(say.Scenario)+" "+element("b", text(say.Outcome)))+element("p", text(say.Weight)), "class", class)
}
