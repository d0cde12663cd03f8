package active

// nextSurprise is the room that the narrow interval leaves above. A failure that the model does not
// foresee is seldom drawn, and then weighs much, so most studies lack the heaviest. The room is for one
// more, a few times as large as the largest so far, but no larger than one draw can be.
func (h history) nextSurprise() float64 {
	const growth = 5 // leaves about 1 interval in 40 too low on ragged simulators
	var largest, heaviest float64
	for k, share := range h.shares {
		round := &h.rounds[k]
		heaviest = max(heaviest, share*round.Reach.Weight)
		for i, d := range round.Draws {
			if !d.Scout {
				largest = max(largest, share*h.along(round.term(i))*round.uncertain(d.Chance))
			}
		}
	}
	least, most := h.last().evidence.Span(h.target, h.gradient)
	return min(growth*largest, heaviest*(most-least))
}
