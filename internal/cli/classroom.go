package cli

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/web"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

type lessonResult struct {
	Steps []study.Lesson `json:"steps"`
}

func (a *app) lesson() *cobra.Command {
	c := a.newCommand("lesson", "Take the guided class, one idea to a screen",
		`Each screen asks for a guess, and Enter reveals the answer. Every number is
computed from the flags. Without a terminal, the lesson prints straight through.`,
		`  brakerisk lesson
  brakerisk lesson --step 5 --road wet
  brakerisk lesson --lang zh -o lesson.html`)
	c.offer(study.Step)
	c.offer(braking...)
	c.offer(study.Samples, study.Seed)
	c.offerAside(study.Jobs)
	c.offerOutput([]string{"text", "markdown", "json", "html"}, true)
	return c.does(func(ctx context.Context, _ []string) error {
		c.settings.Progress = nil
		if o := c.output; isTerminal(c.stdin) && isTerminal(c.stdout) && o.format == "text" && o.path == "" && o.figures == "" {
			return c.teach(ctx)
		}
		var result lessonResult
		for step := c.settings.Step; step <= study.LessonSteps; step++ {
			l, err := study.RunLesson(ctx, c.settings, step)
			if err != nil {
				return err
			}
			result.Steps = append(result.Steps, l)
		}
		return emit(c, result, func(r lessonResult) tables.Report { return c.presenter().Lesson(r.Steps) })
	})
}

// teach shows one screen at a time.
func (c *command) teach(ctx context.Context) error {
	keys := bufio.NewScanner(c.stdin)
	// show returns how many steps to move on, or false to quit.
	show := func(blocks []tables.Block, prompt string) (int, bool) {
		fmt.Fprint(c.stdout, "\x1b[H\x1b[2J", tables.Text(blocks, colourful(c.stdout)), "\n", prompt, " ")
		if !keys.Scan() {
			return 0, false
		}
		key := strings.ToLower(strings.TrimSpace(keys.Text()))
		if key == "b" {
			return -1, true
		}
		return 1, key != "q"
	}
	for step := c.settings.Step; step <= study.LessonSteps; {
		l, err := study.RunLesson(ctx, c.settings, step)
		if err != nil {
			return err
		}
		screen := c.presenter().Screen(l)
		move, more := show(screen.Question, c.language.T("Enter reveals the answer; b goes back, q quits:"))
		if more && move > 0 {
			move, more = show(slices.Concat(screen.Question, screen.Answer), c.language.T("Enter goes on; b goes back, q quits:"))
		}
		if !more {
			break
		}
		step = max(step+move, 1)
	}
	return nil
}

func (a *app) serve() *cobra.Command {
	c := a.newCommand("serve", "Serve the classroom page, with sliders and pictures",
		"The page needs no network. It reads no files and runs no programs.",
		`  brakerisk serve
  brakerisk serve --listen :8080      let the students' phones in`)
	address := c.Flags().String("listen", "127.0.0.1:8080", "`HOST:PORT` to listen on")
	return c.does(func(context.Context, []string) error {
		host, port, err := net.SplitHostPort(*address)
		if _, notPort := strconv.ParseUint(port, 10, 16); err != nil || notPort != nil {
			return words.New("--listen takes HOST:PORT, such as 127.0.0.1:8080 or :8080; got {1}", strconv.Quote(*address))
		}
		listener, taken := net.Listen("tcp", *address)
		if taken != nil {
			if listener, err = net.Listen("tcp", net.JoinHostPort(host, "0")); err != nil {
				return words.New("--listen: {1}", taken.Error())
			}
			c.PrintErrln("brakerisk:", c.language.T("port {1} is not free, so another is used", port))
		}
		urls := pageAddresses(listener.Addr().(*net.TCPAddr))
		for _, url := range urls {
			c.Println(c.language.T("Open {1} in a browser. Ctrl-C stops the server.", url))
		}
		if c.doubleClicked {
			openBrowser(urls[0])
		}
		var language words.Language // left empty, each browser chooses
		if c.has("lang") || c.language != words.English {
			language = c.language
		}
		return web.NewServer(language).Serve(listener)
	})
}

// pageAddresses lists, for a server open to all, those that students can type.
func pageAddresses(listening *net.TCPAddr) (urls []string) {
	if !listening.IP.IsUnspecified() {
		return []string{"http://" + listening.String() + "/"}
	}
	port := strconv.Itoa(listening.Port)
	urls = []string{"http://localhost:" + port + "/"}
	addresses, _ := net.InterfaceAddrs() // without them, localhost still works
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil && !network.IP.IsLoopback() {
			urls = append(urls, "http://"+network.IP.String()+":"+port+"/")
		}
	}
	return urls
}
