package active

const (
	fewestDraws = 10 // in a round; fewer would spend the time on refitting
	pilotPart   = 10 // the pilot is at most a tenth of the budget, as it soon loses its share
	batchPart   = 5  // a round adds a fifth to the draws, so the model is never far behind
)

func (s *Sampler) isPilot() bool { return len(s.rounds) == 0 && len(s.Reused) < s.usualPilot() }

func (s *Sampler) usualPilot() int {
	return max(min(s.Budget/pilotPart, s.fullPilot()), fewestDraws)
}

// fullPilot is enough to fit a parabola along each input, with runs to spare.
func (s *Sampler) fullPilot() int {
	const spare = 16
	return 2*len(s.Source.Inputs()) + spare
}

// roundSize is the size of the next round. Without a limit, it never depends on an outcome.
func (s *Sampler) roundSize() int {
	left, size := s.Budget-s.drawn, s.Batch
	switch {
	case s.isPilot() && s.Pilot > 0:
		size = s.Pilot
	case s.isPilot():
		size = s.usualPilot()
	case size == 0:
		size = s.sizeForVerdict(max(s.drawn/batchPart, fewestDraws))
		if left < size+size/2 {
			return left
		}
	}
	if left < size || left == size+1 && s.Batch != 1 { // a round of one has no variance
		return left
	}
	return size
}

// progress is the share of the study that is done after the next round. With a goal, any round may be the last.
func (s *Sampler) progress() float64 {
	const (
		forVerdict = 0.7 // which needs no precise estimate
		quickLook  = 100 // nor does a smaller budget
	)
	switch {
	case s.Goal.StdError > 0 || s.drawn >= s.Budget:
		return 1
	case s.seeksVerdict():
		return forVerdict
	}
	return float64(s.drawn+s.roundSize()) / float64(max(s.Budget, quickLook))
}

// scoutsWanted is how many of a round's draws may go to extremes that no run has had,
// and how many scouts it has at least: those of the pilot, or those that a stop waits for.
func (s *Sampler) scoutsWanted(size int) (forExtremes, atLeast int) {
	size = min(size, s.Source.Size()-len(s.rows))
	count := min(int(s.Design.scouting()*float64(size)), size-2) // two draws give a spread
	lacking := s.scoutsLacking()
	switch {
	case s.isPilot():
		return min(count, s.fullPilot()), min(count, s.fullPilot())
	case s.drawn < s.Budget/2: // the rest of the budget is for the estimate
		forExtremes = min(count, size/2)
	}
	for atLeast < size/2 && float64(atLeast) < lacking {
		atLeast++
	}
	return forExtremes, atLeast
}
