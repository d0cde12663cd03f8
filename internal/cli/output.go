package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// output says where a report goes, and in what form.
type output struct {
	formats               []string // those on offer
	format, path, figures string
	bar                   *progressBar
	extra                 []jsonField // settings that are no study.Setting
}

var formats = []string{"text", "markdown", "csv", "json", "html"}

// offerOutput adds the flags of a command that makes a report.
func (c *command) offerOutput(formats []string, figures bool) {
	o := &c.output
	o.formats = formats
	c.offerAside(study.Setting{
		Name: "format", Help: "output format", Choices: formats,
		Get: func(study.Settings) string { return o.format },
		Set: func(_ *study.Settings, text string) error {
			i, err := study.Choose("format", formats, text)
			o.format = formats[i]
			return err
		},
	})
	c.Flags().StringVarP(&o.path, "output", "o", "", "write to `FILE`; its extension sets the format")
	if figures {
		c.Flags().StringVar(&o.figures, "figures", "", "also write each picture as SVG into `DIR`")
	}
}

// prepareOutput finds out before the work whether its result can be written.
func (c *command) prepareOutput() error {
	o := &c.output
	if extension := strings.ToLower(filepath.Ext(o.path)); o.format == "" {
		o.format = strings.NewReplacer(".md", "markdown", ".html", "html", ".htm", "html", ".", "").Replace(extension)
		if !slices.Contains(o.formats, o.format) {
			if o.format = "text"; extension != "" && extension != ".txt" {
				c.note(c.language.T("{1} will be plain text; the formats are {2}", o.path, strings.Join(o.formats, ", ")))
			}
		}
	}
	c.settings.Pictures = o.format == "html" || o.figures != ""
	if o.figures != "" {
		if err := os.MkdirAll(o.figures, 0o777); err != nil {
			return unwritable("figures", o.figures, err)
		}
	}
	if o.path != "" {
		return checkWritable("output", o.path)
	}
	return nil
}

// emit writes a result as JSON, or its report in any other format.
func emit[Result any](c *command, result Result, report func(Result) tables.Report) error {
	o := &c.output
	o.bar.clear()
	r := report(result)
	var text string
	switch o.format {
	case "json":
		body, err := json.Marshal(result)
		if err != nil {
			return err
		}
		text = c.envelope(body)
	case "csv":
		text = tables.CSV(r.Data)
	case "markdown":
		text = tables.Markdown(r)
	case "html":
		r.Add(tables.Paragraph(c.language.T("To reproduce this with brakerisk {1}:", Version)), tables.Verbatim{commandLine(c.args)})
		text = tables.Page(r)
	default:
		text = tables.Text(append([]tables.Block{tables.Heading(r.Title)}, r.Blocks...), o.path == "" && colourful(c.stdout))
	}
	if o.figures != "" {
		for _, figure := range r.Figures() {
			if err := writeWhole(filepath.Join(o.figures, figure.Name+".svg"), figure.SVG()); err != nil {
				return err
			}
		}
	}
	if o.path != "" {
		return writeWhole(o.path, text)
	}
	_, err := c.stdout.WriteString(text)
	return err
}

type jsonField struct {
	name  string
	value []byte
}

// textField is null where the value is empty.
func textField[T string | []string](name string, value T) jsonField {
	if len(value) == 0 {
		return jsonField{name, []byte("null")}
	}
	encoded, _ := json.Marshal(value) // strings always encode
	return jsonField{name, encoded}
}

// envelope puts the schema, the command and the settings before a result's own keys.
func (c *command) envelope(result []byte) string {
	var fields []jsonField
	for _, s := range c.used {
		switch text := s.Get(c.settings); {
		case s.Numeric && text != "":
			fields = append(fields, jsonField{s.Name, []byte(text)})
		case s.Name == "methods":
			fields = append(fields, textField(s.Name, strings.Split(text, ",")))
		default:
			fields = append(fields, textField(s.Name, text))
		}
	}
	var settings []string
	for _, f := range append(fields, c.output.extra...) {
		settings = append(settings, fmt.Sprintf("%q:%s", strings.ReplaceAll(f.name, "-", "_"), f.value))
	}
	name := c.Name()
	if !c.HasParent() {
		name = "compare"
	}
	var out bytes.Buffer
	json.Indent(&out, fmt.Appendf(nil, `{"schema":1,"command":%q,"settings":{%s},%s`, name, strings.Join(settings, ","), result[1:]), "", "  ")
	return out.String() + "\n"
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./:=,%+-]+$`)

// commandLine quotes arguments so that a POSIX shell reads them back unchanged.
func commandLine(args []string) string {
	line := "brakerisk"
	for _, arg := range args {
		if !plainWord.MatchString(arg) {
			arg = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
		line += " " + arg
	}
	return line
}

func unwritable(flag, path string, err error) error {
	return words.New("--{1}: cannot write {2}: {3}", flag, path, cause(err).Error())
}
