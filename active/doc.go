// Package active estimates a rare risk, or a mean, whose outcomes are costly. Round by
// round it learns the outcomes from the inputs, and simulates the scenarios that matter
// most. The method builds on Imberg, Yang, Flannagan and Bärgman, arXiv:2212.10024.
//
// To use it on your own simulator, call [Estimate]. The other names serve the program,
// and may change. To read how it works, start at [Sampler.Run].
//
// This package holds what makes the answer right: the draws, their totals, and the
// intervals. What makes it quick is in the internal packages search and learn, and the
// estimate is unbiased whatever they do.
package active
