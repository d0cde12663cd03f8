package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/internal/campaign/files"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/setting"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// output says where a report goes, and in what form.
type output struct {
	formats               []string // those on offer
	format, path, figures string
	export                string // the file of --export
	bar                   *progressBar
	extra                 setting.List // for the settings of the JSON, after those that are used
}

var formats = []string{"text", "markdown", "csv", "json", "html"}

// offerOutput adds the flags of a command that makes a report.
func (c *command) offerOutput(formats []string, figures bool) {
	o := &c.output
	o.formats = formats
	c.addFlag(setting.Word("format", words.New("output format"), &o.format, formats...))
	c.Flags().StringVarP(&o.path, "output", "o", "", c.T("write to `FILE`; its extension sets the format"))
	if figures {
		c.Flags().StringVar(&o.figures, "figures", "", c.T("also write each picture as SVG into `DIR`"))
	}
}

func (c *command) offerExport() {
	c.Flags().StringVar(&c.output.export, "export", "", c.T("also write every draw, with its weight, to `FILE` as CSV"))
}

// prepareOutput finds out before the work whether its result can be written.
func (c *command) prepareOutput() error {
	o := &c.output
	if extension := strings.ToLower(filepath.Ext(o.path)); o.format == "" {
		o.format = strings.NewReplacer(".md", "markdown", ".html", "html", ".htm", "html", ".", "").Replace(extension)
		if !slices.Contains(o.formats, o.format) {
			o.format = "text"
			if extension != "" && extension != ".txt" && !c.has("starter") {
				c.tell(words.New("{1} will be plain text; the formats are {2}", o.path, strings.Join(o.formats, ", ")))
			}
		}
	}
	c.settings.Pictures = o.format == "html" || o.figures != ""
	if o.figures != "" {
		if err := os.MkdirAll(o.figures, 0o777); err != nil {
			return files.Unwritable("figures", o.figures, err)
		}
	}
	return cmp.Or(files.KeepApart("export", o.export, o.path), files.CheckWritable("export", o.export),
		files.CheckWritable("output", o.path))
}

// emit writes a result as JSON, or its report in any other format.
func emit[Result any](c *command, result Result, report func(present.Pen) tables.Report) (err error) {
	o := &c.output
	o.bar.clear()
	r := report(c.Pen)
	var text string
	switch o.format {
	case "json":
		text, err = asJSON(document[Result]{1, words.Either(c.HasParent(), c.Name(), "compare"),
			c.jsonSettings(), result})
	case "csv":
		text = tables.CSV(r.Data)
		if o.path != "" {
			text = tables.AsFile(text)
		}
	case "markdown":
		text = tables.Markdown(r)
	case "html":
		r.Add(c.Text("To reproduce this with brakerisk {1}:", Version), tables.Verbatim{c.commandLine()})
		text = tables.Page(r)
	default:
		text = tables.Text(append([]tables.Block{tables.Heading(r.Title)}, r.Blocks...),
			o.path == "" && colourful(c.stdout))
	}
	for _, figure := range r.Figures() {
		if err == nil && o.figures != "" {
			err = files.WriteWhole(filepath.Join(o.figures, figure.Name+".svg"), figure.SVG())
		}
	}
	if err != nil {
		return err
	}
	return c.write(text)
}

// write sends a text to the file of --output, or else to stdout.
func (c *command) write(text string) error {
	if c.output.path != "" {
		return files.WriteWhole(c.output.path, text)
	}
	_, err := c.stdout.WriteString(text)
	return err
}

// commandLine is the command as it was given, with the language if only the
// locale chose that. It is quoted so that a POSIX shell reads it back unchanged.
func (c *command) commandLine() string {
	line, args := "brakerisk", c.args
	if c.Language != words.English && !c.has("lang") {
		end := slices.Index(append(slices.Clip(args), "--"), "--")
		args = slices.Concat(args[:end], []string{"--lang", string(c.Language)}, args[end:])
	}
	for _, arg := range args {
		line += " " + words.ForShell(arg)
	}
	return line
}
