package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// output says where a report goes, and in what form.
type output struct {
	formats               []string // those on offer
	format, path, figures string
	export                string // the file of --export
	bar                   *progressBar
	extra                 []jsonField // settings that are no settings.Setting
}

var formats = []string{"text", "markdown", "csv", "json", "html"}

// offerOutput adds the flags of a command that makes a report.
func (c *command) offerOutput(formats []string, figures bool) {
	o := &c.output
	o.formats = formats
	c.offerAside(settings.Choice("format", words.New("output format"), formats,
		func(_ *settings.Settings, i int) { o.format = formats[i] }, func(settings.Settings) string { return o.format }))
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
			if o.format = "text"; extension != "" && extension != ".txt" {
				c.note(c.T("{1} will be plain text; the formats are {2}", o.path, strings.Join(o.formats, ", ")))
			}
		}
	}
	c.settings.Pictures = o.format == "html" || o.figures != ""
	if o.figures != "" {
		if err := os.MkdirAll(o.figures, 0o777); err != nil {
			return unwritable("figures", o.figures, err)
		}
	}
	if sameFile(o.export, o.path) {
		return words.New("--{1} would overwrite {2}; choose another file", "export", o.path)
	}
	if o.export != "" {
		if err := checkWritable("export", o.export); err != nil {
			return err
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
		var err error
		if text, err = present.JSON(document[Result]{1, c.jsonName(), c.jsonSettings(), result}); err != nil {
			return err
		}
	case "csv":
		if text = tables.CSV(r.Data); o.path != "" {
			text = tables.AsFile(text)
		}
	case "markdown":
		text = tables.Markdown(r)
	case "html":
		r.Add(tables.Paragraph(c.T("To reproduce this with brakerisk {1}:", Version)), tables.Verbatim{c.commandLine()})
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

// document is a result, after the schema, the command and the settings.
type document[Result any] struct {
	Schema   int        `json:"schema"`
	Command  string     `json:"command"`
	Settings jsonFields `json:"settings"`
	Result   Result     `json:",embed"`
}

// jsonField is a key of an object whose keys depend on the command.
type jsonField struct {
	name  string
	write func(*jsontext.Encoder) error
}

func field[T string | []string | float64 | bool](name string, value T) jsonField {
	return jsonField{name, func(out *jsontext.Encoder) error { return json.MarshalEncode(out, value) }}
}

// textField is null where the value is empty.
func textField[T string | []string](name string, value T) jsonField {
	if len(value) == 0 {
		return jsonField{name, func(out *jsontext.Encoder) error { return out.WriteToken(jsontext.Null) }}
	}
	return field(name, value)
}

type jsonFields []jsonField

// MarshalJSONTo writes the fields as one object. Of two with one name, the later counts.
func (fields jsonFields) MarshalJSONTo(out *jsontext.Encoder) error {
	err := out.WriteToken(jsontext.BeginObject)
	for i, f := range fields {
		if err == nil && !slices.ContainsFunc(fields[i+1:], func(later jsonField) bool { return later.name == f.name }) {
			err = cmp.Or(out.WriteToken(jsontext.String(strings.ReplaceAll(f.name, "-", "_"))), f.write(out))
		}
	}
	return cmp.Or(err, out.WriteToken(jsontext.EndObject))
}

func (c *command) jsonName() string {
	if !c.HasParent() {
		return "compare"
	}
	return c.Name()
}

func (c *command) jsonSettings() (fields jsonFields) {
	for _, s := range c.used {
		switch {
		case s.Number != nil:
			fields = append(fields, field(s.Name, s.Number(c.settings)))
		case s.Switch != nil:
			fields = append(fields, field(s.Name, s.Switch(c.settings)))
		case s.List != nil:
			fields = append(fields, field(s.Name, s.List(c.settings)))
		default:
			fields = append(fields, textField(s.Name, s.Get(c.settings)))
		}
	}
	return append(fields, c.output.extra...)
}

// commandLine is the command as it was given, with the language if only the
// locale chose that. It is quoted so that a POSIX shell reads it back unchanged.
func (c *command) commandLine() string {
	line, args := "brakerisk", c.args
	if c.language != words.English && !c.has("lang") {
		end := slices.Index(append(slices.Clip(args), "--"), "--")
		args = slices.Concat(args[:end], []string{"--lang", string(c.language)}, args[end:])
	}
	for _, arg := range args {
		line += " " + words.ForShell(arg)
	}
	return line
}

func unwritable(flag, path string, err error) error {
	return words.New("--{1}: cannot write {2}: {0}", flag, path).Because(sheet.Cause(err))
}
