package grade

import (
	_ "embed"
	"strings"

	"github.com/brakerisk/brakerisk/internal/words"
)

var (
	//go:embed starter/starter.py
	inPython string
	//go:embed starter/main.go
	inGo string
)

// Starter is a random sampler in "python" or "go", with its comments in the reader's language.
func Starter(name string, l words.Language) string {
	source := words.Either(name == "go", inGo, inPython)
	for _, comment := range []words.Message{
		words.New("Run it with:"),
		words.New("The value of an input at the score z. Standard normal scores give real traffic."),
		words.New("A normal that is cut off at its mean."),
		words.New("Call this as often as you like, within the budget. A negative margin is a hit."),
		words.New("YOUR IDEA GOES HERE: draw the scores elsewhere, and weigh each by real density / your density."),
	} {
		source = strings.Replace(source, comment.Error(), l.Say(comment), 1)
	}
	return source
}
