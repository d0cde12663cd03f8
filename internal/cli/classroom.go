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

	"github.com/brakerisk/brakerisk/internal/classroom"
	"github.com/brakerisk/brakerisk/internal/classroom/web"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

func (a *app) lesson() *cobra.Command {
	c := a.newCommand("lesson [active]", a.T("Take a guided class, one idea to a screen"),
		a.T("The first class is on weights, the second on active sampling. Each screen asks for a guess, and Enter reveals the answer. Every number is computed from the flags. Without a terminal, the class prints straight through."),
		`  brakerisk lesson
  brakerisk lesson active
  brakerisk lesson --step 5 --road wet
  brakerisk lesson --no-answers --lang zh -o handout.html`)
	c.ValidArgs = []string{string(classroom.ActiveClass)}
	c.Args = func(_ *cobra.Command, args []string) error {
		if len(args) > 1 || len(args) == 1 && args[0] != string(classroom.ActiveClass) {
			return words.New("lesson takes no argument for the first class, or active for the second; got {1}",
				strconv.Quote(strings.Join(args, " ")))
		}
		return nil
	}
	noAnswers := c.Flags().Bool("no-answers", false, a.T("print only the questions, as a handout for students"))
	c.offer("step")
	c.offer(slices.Concat(classroom.World, classroom.CurveSettings)...)
	c.offer("samples", "explore", "inflate", "seed", "jobs")
	c.offerOutput([]string{"text", "markdown", "json", "html"}, true)
	return c.does("step no-answers road driver gap-min seed output lang",
		func(ctx context.Context, args []string) error {
			class := classroom.WeightsClass
			if len(args) > 0 {
				class = classroom.ActiveClass
			}
			if *noAnswers && c.output.format == "json" {
				return words.New("--no-answers makes a handout, and the JSON holds only answers; use another --format")
			}
			if o := c.output; !*noAnswers && isTerminal(c.stdin) && isTerminal(c.stdout) && o.format == "text" &&
				o.path == "" && o.figures == "" {
				return c.teach(ctx, class)
			}
			result, err := c.settings.Course(ctx, class, c.progress)
			if err != nil {
				return err
			}
			return emit(c, result, func(p present.Pen) tables.Report { return result.Report(p, !*noAnswers) })
		})
}

func (a *app) homework() *cobra.Command {
	c := a.newCommand("homework", a.T("Print exercises for both classes, or their answers"),
		a.T("Give each student a seed of their own. The key works every exercise of that seed, with reasons."),
		`  brakerisk homework --seed 17
  brakerisk homework --seed 17 --key -o key-17.html`)
	key := c.Flags().Bool("key", false, a.T("add the worked answers"))
	c.offer("seed", "jobs")
	c.offerOutput(formats, false)
	return c.does("key seed format output lang", func(context.Context, []string) error {
		pen := c.Pen
		if c.output.format == "json" {
			pen.Language = words.English
		}
		result := c.settings.Homework(pen, *key)
		return emit(c, result, result.Report)
	})
}

// teach shows one screen at a time.
func (c *command) teach(ctx context.Context, class classroom.Class) error {
	keys := bufio.NewScanner(c.stdin)
	// show gives what was typed. The end of the input quits.
	show := func(blocks []tables.Block, prompt string) string {
		fmt.Fprint(c.stdout, "\x1b[H\x1b[2J", tables.Text(blocks, colourful(c.stdout)), "\n", prompt, " ")
		if !keys.Scan() {
			return "q"
		}
		return strings.TrimSpace(keys.Text())
	}
	for s := c.settings; s.Step <= max(class.Steps(), c.settings.Step); s.Step++ {
		l, err := s.Lesson(ctx, class)
		if err != nil {
			return err
		}
		screen := l.Screen(c.Pen)
		typed := show(screen.Question(c.Pen, ""), c.T("Type a guess, or only Enter; b goes back, q quits:"))
		if !strings.EqualFold(typed, "b") && !strings.EqualFold(typed, "q") {
			typed = show(slices.Concat(screen.Question(c.Pen, typed), screen.Answer),
				c.T("Enter goes on; b goes back, q quits:"))
		}
		switch strings.ToLower(typed) {
		case "q":
			return nil
		case "b":
			s.Step = max(s.Step-2, 0)
		}
	}
	return nil
}

func (a *app) serve() *cobra.Command {
	c := a.newCommand("serve", a.T("Serve the classroom page"),
		a.T("The page needs no network. It reads no files and runs no programs."),
		`  brakerisk serve
  brakerisk serve --listen :8080`)
	address := c.Flags().String("listen", "127.0.0.1:8080",
		a.T("`HOST:PORT` to listen on; :8080 lets the students' phones in"))
	return c.does("listen lang", func(context.Context, []string) error {
		host, port, err := net.SplitHostPort(*address)
		if _, notPort := strconv.ParseUint(port, 10, 16); err != nil || notPort != nil {
			return words.New("--listen takes HOST:PORT, such as 127.0.0.1:8080 or :8080; got {1}",
				strconv.Quote(*address))
		}
		listener, taken := net.Listen("tcp", *address)
		if taken != nil {
			listener, err = net.Listen("tcp", net.JoinHostPort(host, "0"))
			if err != nil {
				return words.New("--listen: {0}").Because(taken)
			}
			c.tell(words.New("port {1} is not free, so another is used", port))
		}
		urls := pageAddresses(listener.Addr().(*net.TCPAddr))
		for _, url := range urls {
			c.Println(c.T("Open {1} in a browser. Ctrl-C stops the server.", url))
		}
		if c.doubleClicked {
			openBrowser(urls[0])
		}
		var language words.Language // left empty, each browser chooses
		if c.has("lang") || c.Language != words.English {
			language = c.Language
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
