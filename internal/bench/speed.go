//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/brakerisk/brakerisk/internal/classroom/web"
	"github.com/brakerisk/brakerisk/internal/trials"
	"github.com/brakerisk/brakerisk/internal/words"
)

type cost struct{ wall, cpu, megabytes float64 }

// measure runs a command. A child's peak memory is never below its parent's at
// the start, so the sections that call it run first and hold little.
func measure(command ...string) cost {
	cmd, start := exec.Command(command[0], command[1:]...), time.Now()
	cmd.Stderr = os.Stderr
	must(0, cmd.Run())
	megabytes := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // which counts in bytes
		megabytes /= 1024
	}
	return cost{time.Since(start).Seconds(), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), megabytes}
}

func brakerisk(line string, more ...string) cost {
	return measure(append(append([]string{*binary}, strings.Fields(line)...), more...)...)
}

func (c cost) show(name string, most cost) {
	cell := func(value, limit float64) string {
		return checked(words.Digits(value, 2), limit == 0 || value <= limit)
	}
	row(name, cell(c.wall, most.wall), cell(c.cpu, most.cpu), cell(c.megabytes, most.megabytes))
}

func speed() {
	folder := must(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(folder)
	header("Run", "Wall, s", "CPU, s", "Peak memory, MB")
	brakerisk("").show("`brakerisk`", cost{wall: 0.3})
	brakerisk("verify").show("`verify`", cost{wall: 10})
	brakerisk("sweep --vary reaction=0.5:2.5:0.25").show("`sweep --vary reaction=0.5:2.5:0.25`", cost{})
	brakerisk("repeat").show("`repeat`", cost{wall: 30})
	numpy := cost{wall: math.Inf(1)}
	if exec.Command(*python, "-c", "import numpy").Run() == nil {
		numpy = measure(*python, "testdata/bench/weighted.py", "1e8")
		numpy.show("NumPy, 1e8 weighted draws", cost{})
	} else {
		row("NumPy is skipped: set PYTHON", "", "", "")
	}
	brakerisk("-n 1e8 --methods weighted-plain").show("`-n 1e8 --methods weighted-plain`", cost{wall: numpy.wall, megabytes: 100})
	if *data != "" {
		brakerisk("active --inputs eoff,acc,impact_speed_max0 --weight eoff_acc_prob --mean impact_speed_reduction --among impact_speed0>0", filepath.Join(*data, "aeb.csv")).
			show("`active` on the paper's aeb.csv, 2,000 simulations", cost{cpu: 5})
	}
	brakerisk("active testdata/example/cutin.toml --rate min_gap<0 --jobs 2 --budget 300 --journal "+filepath.Join(folder, "cutin"), "--", *python, "testdata/example/cutin.py").
		show("300 simulations of the cut-in example, with its simulator's time", cost{})
	brakerisk("active testdata/example/cutin.toml --rate min_gap<0 --keep-running --journal "+filepath.Join(folder, "kept"), "--", *python, "testdata/example/cutin.py").
		show("2,000 of them with `--keep-running`", cost{wall: 10})
	brakerisk("active --extra-inputs 8 --budget 300 --model gp").show("300 simulations, 10 inputs, `--model gp`", cost{cpu: 3})
	brakerisk("active --extra-inputs 28 --model gp").show("2,000 simulations, 30 inputs, `--model gp`", cost{wall: 120, megabytes: 500})
	brakerisk("active --extra-inputs 8 --budget 10000").show("10,000 simulations, 10 inputs", cost{cpu: 30})

	simulate := func(name string, budget, jobs int, script string) {
		line := fmt.Sprintf("active testdata/example/scenarios.csv --inputs gap,speed --mean y --budget %d --batch 20 --pilot 20 --jobs %d --journal", budget, jobs)
		brakerisk(line, filepath.Join(folder, name), "--", "sh", "-c", script+`echo '{"y":'$$'}'`).show(name, cost{})
	}
	simulate("400 runs of a simulator that answers at once", 400, 1, "")
	simulate("40 runs that sleep 0.25 s, 1 job", 40, 1, "sleep 0.25; ")
	simulate("40 runs that sleep 0.25 s, 4 jobs", 40, 4, "sleep 0.25; ")
}

// page times moves of a slider, on a server of its own on the loopback.
func page() {
	header("The page", "Wall, s")
	server := httptest.NewServer(web.NewServer("").Handler)
	defer server.Close()
	moves := func(query string, students, ownSeeds, each int) float64 {
		start := time.Now()
		var group sync.WaitGroup
		for student := range students {
			group.Go(func() {
				for move := range each {
					response := must(http.Get(fmt.Sprintf("%s/view?%s&seed=%d&reaction=1.%d", server.URL, query, student*ownSeeds, move)))
					must(io.Copy(io.Discard, response.Body))
					response.Body.Close()
					if response.StatusCode != http.StatusOK {
						log.Fatal(response.Status)
					}
				}
			})
		}
		group.Wait()
		return time.Since(start).Seconds() / float64(each)
	}
	one := moves("", 1, 1, 20)
	row("One slider move", checked(words.Digits(one, 2), one < 0.1))
	row("30 students who each move a slider at once", words.Digits(moves("", 30, 1, 3), 2))
	row("30 students who open the heaviest step at once", words.Digits(moves("view=lesson&step=11&part=1", 30, 0, 1), 2))
	row("The same, each with a seed of their own", words.Digits(moves("view=lesson&step=11&part=1", 30, 1, 1), 2))
}

func scale() {
	header("2,000 simulations on a table of 20 inputs", "Wall, s", "CPU, s", "Peak memory, MB")
	folder := must(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "table.csv")
	shape := trials.ShapeNamed("20 inputs, 17 of them noise")
	for _, shape.Rows = range []int{100_000, 1_000_000} {
		brakerisk("active --mean y --inputs "+writeTable(path, shape), path).show(words.Count(shape.Rows)+" rows", cost{wall: 38, megabytes: 467})
	}
}

// writeTable returns the names of the inputs.
func writeTable(path string, s trials.Shape) string {
	file := must(os.Create(path))
	defer file.Close()
	out, cells := bufio.NewWriter(file), make([]string, len(s.Inputs)+1)
	for j := range s.Inputs {
		cells[j] = "x" + strconv.Itoa(j+1)
	}
	inputs := strings.Join(cells[:len(s.Inputs)], ",")
	out.WriteString(inputs + ",y\n")
	s.EachRow(func(x []float64, luck trials.Luck) {
		for j, value := range append(x, s.Y(x, luck)) {
			cells[j] = strconv.FormatFloat(value, 'g', 6, 64)
		}
		out.WriteString(strings.Join(cells, ",") + "\n")
	})
	return must(inputs, out.Flush())
}
