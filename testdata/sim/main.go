// Sim is the simulator of the tests. It logs its input to calls.log. For dangerous scenarios,
// it misbehaves as the variable FAULT says; "slow" refuses slow ones.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"time"
)

func main() {
	if os.Getenv("BRAKERISK_RUN") == "" {
		appendTo("starts.log", "started\n")
	}
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		appendTo("calls.log", input.Text()+"\n")
		simulate(input.Bytes())
	}
}

func appendTo(name, text string) {
	log, _ := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	log.WriteString(text)
	log.Close()
}

func simulate(input []byte) {
	var s struct {
		Gap, Speed, Glance float64
		Run                int `json:"brakerisk_run"`
	}
	json.Unmarshal(input, &s)
	margin := s.Gap - s.Speed*(1.1+s.Glance) - s.Speed*s.Speed/13.734
	fmt.Println("chatter")
	if os.Getenv("FAULT") == "slow" && s.Speed <= 15 {
		os.Exit(7)
	}
	if margin < 0 {
		switch os.Getenv("FAULT") {
		case "crash":
			fmt.Fprintln(os.Stderr, "the solver diverged")
			os.Exit(7)
		case "nan":
			fmt.Println(`{"margin": NaN}`)
			return
		case "missing":
			fmt.Println(`{"other": 1}`)
			return
		case "endless":
			for {
				os.Stdout.Write(make([]byte, 1<<20))
			}
		case "hang":
			time.Sleep(time.Minute)
		case "muddled":
			s.Run++
		}
	}
	if os.Getenv("FAULT") == "flag" {
		fmt.Printf("{\"crash\": %v, \"note\": \"fine\", \"margin\": %v}\n", margin < 0, margin)
		return
	}
	if s.Run > 0 {
		fmt.Printf("got %s\n{\"brakerisk_run\": %d, \"margin\": %v, \"ttc\": Infinity}\n", input, s.Run, margin)
		return
	}
	fmt.Printf("{\"margin\": %v, \"ttc\": Infinity}\n", margin)
}
