package tables

import (
	"encoding/xml"
	"io"
	"math"
	"strings"
	"testing"
)

const nasty = "<script>a|b*c</script>\x1b[2J\n&"

func TestTextStaysText(t *testing.T) {
	r := Report{Title: nasty}
	r.Add(Heading(nasty), Paragraph(nasty), Warning{"[1]", nasty}, Table{[]Column{{nasty, true}}, [][]string{{nasty}}},
		Figure{Title: nasty, X: Axis{Label: nasty}, Y: Axis{Label: nasty}, Series: []Series{{Label: nasty, Points: []Point{{X: 1, Y: 1}}}}})
	for format, text := range map[string]string{"html": Page(r), "markdown": Markdown(r), "svg": r.Figures()[0].SVG()} {
		if strings.Contains(strings.ReplaceAll(text, `\<`, ""), "<script") || !strings.Contains(text, "script") {
			t.Errorf("%s lets markup through, or loses the text", format)
		}
	}
	if strings.Contains(Markdown(r), "a|b") || strings.Contains(Text(r.Blocks, false)+Page(r), "\x1b") {
		t.Error("a bar or an escape sequence got through")
	}
}

func TestCSVDisarmsFormulas(t *testing.T) {
	got := CSV([][]string{{"=1+1", "-2.5", "-x", "@a", " +b", "'q", `a,"b"`, "1e-7"}})
	if want := `'=1+1,-2.5,'-x,'@a,' +b,''q,"a,""b""",1e-7` + "\n"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestChineseIsAlignedAndWrapped(t *testing.T) {
	table := Table{[]Column{{"方法", true}, {"95% μ 区间", false}}, [][]string{{"随机采样", "1"}, {"active", "3.1–3.4%"}}}
	lines := table.lines()
	if !strings.Contains(lines[0], "95% μ 区间") || columns(lines[0]) != columns(lines[2]) || columns(lines[2]) != columns(lines[3]) {
		t.Errorf("not aligned:\n%s", strings.Join(lines, "\n"))
	}
	text := strings.Repeat("车距小于停车距离，场景就危险。", 20)
	lines = wrap(text, "")
	if !fit(lines) || strings.Join(lines, "") != text || strings.Contains(strings.Join(lines, "\n"), "\n，") {
		t.Errorf("badly wrapped:\n%s", strings.Join(lines, "\n"))
	}
}

func TestAwkwardValuesDraw(t *testing.T) {
	for _, values := range [][]float64{nil, {0, 0}, {math.NaN(), 1}, {1e-7, 1e-5}, {1e-290, 1}, {-3, -3}, {math.Inf(1), 2}, {1e50, 1e50 + 1e35}} {
		for _, log := range []bool{false, true} {
			f := Figure{X: Axis{Log: log}, Y: Axis{Log: log, Percent: true}}
			for shape := range Rule {
				s := Series{Shape: shape}
				for _, v := range values {
					s.Points = append(s.Points, Point{X: v, Y: v})
				}
				f.Series = append(f.Series, s)
			}
			svg := f.SVG()
			decoder, err := xml.NewDecoder(strings.NewReader(svg)), error(nil)
			for err == nil {
				_, err = decoder.Token()
			}
			if err != io.EOF || strings.Contains(svg, "NaN") || strings.Contains(svg, "Inf") || strings.Contains(svg, "9999999") {
				t.Errorf("%v, log %v: %v, or a broken number", values, log, err)
			}
		}
	}
}

func TestBlocksThatAreHalfFilledStillRender(t *testing.T) {
	ragged, dot := NewTable("a", "b"), []Point{{X: 1, Y: 1}}
	ragged.Add("short")
	ragged.Add("1", "2", "long")
	page := Page(Report{Blocks: []Block{ragged, Table{}.EndingInText(), Figure{Heat: &Heat{Values: []float64{1}}},
		Figure{Series: []Series{{Label: "beyond", Look: 99, Points: dot}, {Label: "before", Look: -1, Points: dot}, {Shape: Rule}}}}})
	for _, text := range []string{"short", "long", "beyond", "before"} {
		if !strings.Contains(page, ">"+text+"<") {
			t.Errorf("the page lacks %s", text)
		}
	}
}
