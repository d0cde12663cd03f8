package sheet

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
)

// book is the parts of an .xlsx file that bear on a table. They are read as plain XML,
// since libraries' rows hide damage, formulas and merged cells, and take unbounded memory.
type book struct {
	archive *zip.Reader
	Sheets  []sheetEntry `xml:"sheets>sheet"`
	Dates   struct {
		From1904 bool `xml:"date1904,attr"`
	} `xml:"workbookPr"`
	Formulas struct {
		OnLoad    bool   `xml:"fullCalcOnLoad,attr"`
		Mode      string `xml:"calcMode,attr"`
		Completed bool   `xml:"calcCompleted,attr"`
	} `xml:"calcPr"`

	strings []string
	styles  []timeStyle
}

type sheetEntry struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	ID    string `xml:"id,attr"`
	part  string
}

func (s sheetEntry) hidden() bool { return s.State != "" && s.State != "visible" }

// Limits on the parts that are kept in memory. A sheet is not.
const (
	mostSmallPart = 20_000_000 // bytes
	mostTextPart  = 100_000_000
	mostTexts     = 5_000_000
)

var errTooLarge = errors.New("too large")

func openBook(archive *zip.Reader) (*book, error) {
	for _, part := range archive.File { // their names ignore case
		part.Name = strings.ToLower(part.Name)
	}
	b, main := &book{archive: archive}, "xl/workbook.xml"
	b.Formulas.Completed = true
	links, _ := b.links("")
	for _, link := range links {
		if path.Base(link.Type) == "officeDocument" {
			main = link.Target
		}
	}
	links, err := b.links(main)
	err = errors.Join(err, b.unmarshal(main, b))
	for _, link := range links {
		for i, sheet := range b.Sheets {
			if sheet.ID == link.ID {
				b.Sheets[i].part = link.Target
			}
		}
		switch path.Base(link.Type) {
		case "sharedStrings":
			err = errors.Join(err, b.readStrings(link.Target))
		case "styles":
			err = errors.Join(err, b.readStyles(link.Target))
		}
	}
	return b, err
}

// open refuses a part of more than so many bytes. Reading from memory needs no closing.
func (b *book) open(part string, most int64) (*xml.Decoder, error) {
	file, err := b.archive.Open(strings.ToLower(part))
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil && info.Size() > most {
		err = errTooLarge
	}
	return xml.NewDecoder(file), err
}

// unmarshal, like the library, takes a pointer to any type.
func (b *book) unmarshal(part string, into any) error {
	decoder, err := b.open(part, mostSmallPart)
	if err != nil {
		return err
	}
	return decoder.Decode(into)
}

// nextElement gives io.EOF at the end of a sound part.
func nextElement(decoder *xml.Decoder) (xml.StartElement, error) {
	for {
		token, err := decoder.Token()
		start, is := token.(xml.StartElement)
		if is || err != nil {
			return start, err
		}
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:",attr"`
	Target string `xml:",attr"`
}

// links lists the parts that a part refers to, by their full names.
func (b *book) links(part string) ([]link, error) {
	var file struct{ Relationship []link }
	folder, name := path.Split(part)
	err := b.unmarshal(folder+"_rels/"+name+".rels", &file)
	for i, link := range file.Relationship {
		target, absolute := strings.CutPrefix(link.Target, "/")
		if !absolute {
			target = path.Join(folder, target)
		}
		file.Relationship[i].Target = target
	}
	return file.Relationship, err
}

// richText is a text in one piece, or in runs of different fonts.
type richText struct {
	Whole string   `xml:"t"`
	Runs  []string `xml:"r>t"`
}

var escapes = regexp.MustCompile(`(_x[0-9A-Fa-f]{4}_)+`)

func (t richText) String() string {
	return escapes.ReplaceAllStringFunc(t.Whole+strings.Join(t.Runs, ""), func(text string) string {
		var halves []uint16 // two may make one letter
		for ; text != ""; text = text[len("_x0000_"):] {
			half, _ := strconv.ParseUint(text[2:6], 16, 16)
			halves = append(halves, uint16(half))
		}
		return string(utf16.Decode(halves))
	})
}

func (b *book) readStrings(part string) error {
	decoder, err := b.open(part, mostTextPart)
	for err == nil {
		var element xml.StartElement
		element, err = nextElement(decoder)
		if element.Name.Local == "si" {
			var text richText
			err = decoder.DecodeElement(&text, &element)
			b.strings = append(b.strings, text.String())
		}
		if len(b.strings) > mostTexts {
			return errTooLarge
		}
	}
	if err == io.EOF || errors.Is(err, fs.ErrNotExist) { // a cell that needs a missing one is refused
		return nil
	}
	return err
}

// timeStyle says how a number of days is shown, if it is shown as a time at all.
type timeStyle int

const (
	noTime timeStyle = iota
	asDate
	asClock
)

// noCode matches what a number format holds besides its codes: texts, colours and spacing.
var noCode = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^hms\]][^\]]*\]|general`)

func (b *book) readStyles(part string) error {
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var file struct {
		Formats []format `xml:"numFmts>numFmt"`
		Styles  []format `xml:"cellXfs>xf"`
	}
	err := b.unmarshal(part, &file)
	byID := map[int]timeStyle{} // the built-in ones are those of ECMA-376, part 1, 18.8.30
	for _, id := range []int{14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58} {
		byID[id] = asDate
	}
	for _, id := range []int{18, 19, 20, 21, 32, 33, 34, 35, 45, 46, 47, 55, 56} {
		byID[id] = asClock
	}
	for _, f := range file.Formats {
		codes := noCode.ReplaceAllString(strings.ToLower(f.Code), "")
		switch {
		case strings.ContainsAny(codes, "yd"):
			byID[f.ID] = asDate
		case strings.ContainsAny(codes, "hs"):
			byID[f.ID] = asClock
		default:
			byID[f.ID] = noTime
		}
	}
	for _, style := range file.Styles {
		b.styles = append(b.styles, byID[style.ID])
	}
	return err
}

// xlsxCell is a cell as it is stored.
type xlsxCell struct {
	Place   string `xml:"r,attr"`
	Type    string `xml:"t,attr"`
	Style   uint   `xml:"s,attr"`
	Formula *struct {
		Text  string `xml:",chardata"`
		Type  string `xml:"t,attr"`
		Cells string `xml:"ref,attr"`
	} `xml:"f"`
	Value  *string  `xml:"v"`
	Inline richText `xml:"is"`
}

// stored is a cell's text, or its number as it stands.
func (b *book) stored(c xlsxCell) (string, error) {
	if c.Value == nil || *c.Value == "" {
		return c.Inline.String(), nil
	} else if c.Type != "s" {
		return richText{Whole: *c.Value}.String(), nil
	}
	i, err := strconv.Atoi(strings.TrimSpace(*c.Value))
	if err != nil || i < 0 || i >= len(b.strings) {
		return "", errors.New("no such text")
	}
	return b.strings[i], nil
}

// asInCSV spells out a truth value, a date or a time, which are stored as numbers.
func (b *book) asInCSV(c xlsxCell, stored string) string {
	const lastDay, millisecondsPerDay = 2958465, 86_400_000 // of the year 9999
	days, err := strconv.ParseFloat(stored, 64)
	switch {
	case err != nil || !(0 <= days && days <= lastDay):
		return stored
	case c.Type == "b":
		return strings.ToUpper(strconv.FormatBool(days != 0))
	case c.Type != "" && c.Type != "n" || c.Style >= uint(len(b.styles)) || b.styles[c.Style] == noTime:
		return stored
	}
	const epoch, epoch1904 = -25569, -24107 // a workbook's day 0, in days from 1970
	const leapDay = 60                      // Excel takes 1900 for a leap year, so the days before that one count from a day later
	start := epoch
	if b.Dates.From1904 {
		start = epoch1904
	} else if 1 <= days && days < leapDay {
		start++
	}
	moment := time.Unix(0, 0).UTC().AddDate(0, 0, start+int(days))
	moment = moment.Add(time.Duration(math.Round(math.Mod(days, 1)*millisecondsPerDay)) * time.Millisecond)
	if b.styles[c.Style] == asClock {
		return fmt.Sprintf("%02d:%s", 24*int(days)+moment.Hour(), moment.Format("04:05.999"))
	}
	return strings.TrimSuffix(moment.Format("2006-01-02 15:04:05.999"), " 00:00:00")
}
