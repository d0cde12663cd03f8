package tables

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

const (
	figureWidth, plotHeight = 520, 360
	fontSize, legendLine    = 19, 25
)

var looks = [...]struct {
	colour color.NRGBA
	dashes []vg.Length
	marker draw.GlyphDrawer
}{
	Blue:      {color.NRGBA{0x00, 0x72, 0xb2, 0xff}, nil, draw.RingGlyph{}},
	Vermilion: {color.NRGBA{0xd5, 0x5e, 0x00, 0xff}, []vg.Length{9, 3}, draw.PyramidGlyph{}},
	Green:     {color.NRGBA{0x00, 0x9e, 0x73, 0xff}, []vg.Length{3, 3}, draw.BoxGlyph{}},
	Purple:    {color.NRGBA{0xcc, 0x79, 0xa7, 0xff}, []vg.Length{9, 3, 2, 3}, draw.CircleGlyph{}},
	Orange:    {color.NRGBA{0xe6, 0x9f, 0x00, 0xff}, []vg.Length{14, 5}, draw.SquareGlyph{}},
	Sky:       {color.NRGBA{0x56, 0xb4, 0xe9, 0xff}, []vg.Length{6, 6}, draw.TriangleGlyph{}},
	Grey:      {color.NRGBA{0x77, 0x77, 0x77, 0xff}, []vg.Length{2, 5}, draw.CrossGlyph{}},
	Black:     {color.NRGBA{0x00, 0x00, 0x00, 0xff}, nil, draw.PlusGlyph{}},
	{color.NRGBA{0x00, 0x72, 0xb2, 0xff}, []vg.Length{6, 6}, draw.BoxGlyph{}},
	{color.NRGBA{0xcc, 0x79, 0xa7, 0xff}, []vg.Length{3, 3}, draw.PlusGlyph{}},
	{color.NRGBA{0x00, 0x00, 0x00, 0xff}, []vg.Length{14, 5}, draw.CircleGlyph{}},
	{color.NRGBA{0xe6, 0x9f, 0x00, 0xff}, []vg.Length{3, 3}, draw.PyramidGlyph{}},
}

// SVG draws the figure, with its legend underneath.
func (f Figure) SVG() string {
	style := text.Style{
		Color:   color.Black,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: fontSize},
		Handler: wideText{text.Plain{Fonts: font.DefaultCache}},
	}
	p := plot.New()
	for _, s := range []*text.Style{&p.Title.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label} {
		s.Font, s.Handler = style.Font, style.Handler
	}
	p.Title.Text, p.Title.Padding = Printable(f.Title), 8
	p.Title.TextStyle.Font.Size = min(fontSize+2, fontSize*(figureWidth-30)/style.Width(p.Title.Text))
	f.X.apply(&p.X, f.Series, func(p Point) float64 { return p.X })
	f.Y.apply(&p.Y, f.Series, func(p Point) float64 { return p.Y })
	p.Add(painter(f))

	f.Series = append(slices.Clip(f.Series), Series{Label: f.Note})
	places, height := f.placeLegend(style)
	canvas := vgsvg.New(figureWidth, plotHeight+height)
	whole := draw.New(canvas)
	whole.SetColor(color.White)
	whole.Fill(whole.Rectangle.Path())
	p.Draw(draw.Crop(whole, 32, -14, height+32, -6))
	// The library would make room for these labels as if a log axis were linear.
	style.YAlign = text.YCenter
	label := func(words string, rotation float64, room vg.Length, at vg.Point) {
		centred := style
		centred.XAlign, centred.Rotation, centred.Font.Size = text.XCenter, rotation, min(fontSize, fontSize*room/style.Width(words))
		whole.FillText(centred, at, Printable(words))
	}
	label(f.X.Label, 0, figureWidth-80, vg.Point{X: figureWidth/2 + 24, Y: height + 16})
	label(f.Y.Label, math.Pi/2, plotHeight-40, vg.Point{X: 14, Y: height + plotHeight/2 + 10})
	for i, s := range f.Series {
		if s.Label != "" {
			at := vg.Point{X: places[i].X, Y: height - places[i].Y}
			if i < len(f.Series)-1 {
				s.drawKey(whole, at)
				at.X += 32
			}
			whole.FillText(style, at, Printable(s.Label))
		}
	}
	var out strings.Builder
	canvas.WriteTo(&out) // to memory, which cannot fail
	// Only this library's own spelling of the font is replaced: text is escaped.
	return strings.ReplaceAll(out.String(), `style="font-family:Liberation Sans;`, `style="font-family:Liberation Sans,Arial,sans-serif;`)
}

// placeLegend flows the legend's entries into lines, from the top down.
func (f Figure) placeLegend(style text.Style) (places []vg.Point, height vg.Length) {
	const left = 16
	at := vg.Point{X: left, Y: legendLine / 2}
	for _, s := range f.Series {
		width := 32 + style.Width(s.Label)
		if s.Label != "" && at.X > left && at.X+width > figureWidth {
			at = vg.Point{X: left, Y: at.Y + legendLine}
		}
		if places = append(places, at); s.Label != "" {
			at.X, height = at.X+width+16, at.Y+legendLine
		}
	}
	return places, height
}

func (s Series) line() draw.LineStyle {
	return draw.LineStyle{Color: looks[s.Look].colour, Width: 2.2, Dashes: looks[s.Look].dashes}
}

func (s Series) marker(size float64) draw.GlyphStyle {
	return draw.GlyphStyle{Color: looks[s.Look].colour, Radius: vg.Length(3.6 * cmp.Or(size, 1)), Shape: boldMarker{looks[s.Look].marker}}
}

func (s Series) tint() color.Color {
	tint := looks[s.Look].colour
	tint.A = 0x28
	return tint
}

func (s Series) drawKey(c draw.Canvas, at vg.Point) {
	if s.Shape == Area {
		c.FillPolygon(s.tint(), []vg.Point{{X: at.X, Y: at.Y - 7}, {X: at.X + 26, Y: at.Y - 7}, {X: at.X + 26, Y: at.Y + 7}, {X: at.X, Y: at.Y + 7}})
	}
	if s.Shape == Line || s.Shape == MarkedLine || s.Shape == Rule {
		c.StrokeLine2(s.line(), at.X, at.Y, at.X+26, at.Y)
	}
	if s.Shape == Markers || s.Shape == MarkedLine {
		c.DrawGlyph(s.marker(1.3), at.Add(vg.Point{X: 13}))
	}
}

// painter draws a figure's series inside the axes.
type painter Figure

func (f painter) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	for _, s := range f.Series {
		if s.Shape == Rule {
			c.StrokeLine2(s.line(), x(s.Points[0].X), c.Min.Y, x(s.Points[0].X), c.Max.Y)
			continue
		}
		runs := [][]vg.Point{nil}
		for _, point := range s.Points {
			if !f.X.shows(point.X) || !f.Y.shows(point.Y) {
				runs = append(runs, nil)
				continue
			}
			at := vg.Point{X: x(point.X), Y: y(point.Y)}
			runs[len(runs)-1] = append(runs[len(runs)-1], at)
			if s.Shape == Markers || s.Shape == MarkedLine {
				c.DrawGlyph(s.marker(point.Size), at)
			}
		}
		if s.Shape == Area {
			c.FillPolygon(s.tint(), c.ClipPolygonXY(runs[0]))
		} else if s.Shape != Markers {
			c.StrokeLines(s.line(), c.ClipLinesXY(runs...)...)
		}
	}
}

// boldMarker thickens the library's hairline markers, which a projector loses.
type boldMarker struct{ draw.GlyphDrawer }

func (m boldMarker) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	m.GlyphDrawer.DrawGlyph(&draw.Canvas{Canvas: boldCanvas{c.Canvas}, Rectangle: c.Rectangle}, style, at)
}

type boldCanvas struct{ vg.Canvas }

func (c boldCanvas) SetLineWidth(vg.Length) { c.Canvas.SetLineWidth(1.2) }

// wideText measures a Chinese character, which the library's font lacks, as one em.
type wideText struct{ text.Plain }

func (h wideText) Box(line string, f font.Font) (width, height, depth vg.Length) {
	narrow := strings.Map(func(r rune) rune {
		if columns(string(r)) == 2 {
			width += f.Size
			return -1
		}
		return r
	}, line)
	rest, height, depth := h.Plain.Box(narrow, f)
	return width + rest, height, depth
}

func (h wideText) Draw(c vg.Canvas, line string, style text.Style, at vg.Point) {
	sin, cos := math.Sincos(style.Rotation)
	shift := vg.Length(style.XAlign) * style.Width(line)
	style.XAlign = text.XLeft
	h.Plain.Draw(c, line, style, at.Add(vg.Point{X: shift * vg.Length(cos), Y: shift * vg.Length(sin)}))
}
