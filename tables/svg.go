package tables

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"html"
	"image"
	"image/png"
	"math"
	"strings"
)

// The layout of a figure, in the units of its viewBox.
const (
	figureWidth, fontSize, legendLine = 520.0, 18.0, 23.0
	frameTop, frameRight              = 34.0, 500.0
	usualFloor, lowFloor              = 300.0, 94.0
	stripHeight, stripGap             = 62.0, 8.0
)

// canvas is a figure being drawn, with its axes fitted.
type canvas struct {
	Figure
	left, bottom float64 // of the frame
	floor        float64 // where the X axis lies
	out          strings.Builder
	beyond       bool // a marker lay off the scale
}

// SVG draws the figure, with its legend underneath. The frame has the ends of
// both axes as data-x and data-y, for a page that lets it be pointed at.
func (f Figure) SVG() string {
	f.X, f.Y = f.X.fitted(f.Series, func(p Point) float64 { return p.X }), f.Y.fitted(f.Series, func(p Point) float64 { return p.Y })
	c := &canvas{Figure: f, left: 62, floor: usualFloor}
	if f.Low {
		c.floor = lowFloor
	}
	c.bottom = c.floor
	if f.Beneath != nil {
		c.bottom -= stripHeight + stripGap
	}
	for _, t := range f.Y.ticks() {
		c.left = max(c.left, 40+textWidth(t.label))
	}
	c.text(f.Title, figureWidth/2, 22, figureWidth-16, `text-anchor="middle" font-weight="bold"`)
	c.axes()
	// A nested picture cuts off what leaves the frame.
	frame := fmt.Sprintf(`x="%.1f" y="%v" width="%.1f" height="%v"`, c.left, frameTop, frameRight-c.left, c.bottom-frameTop)
	c.printf(`<svg %s viewBox="%.1f %v %.1f %v">`, frame, c.left, frameTop, frameRight-c.left, c.bottom-frameTop)
	if f.Heat != nil {
		c.printf(`<image %s preserveAspectRatio="none" href="data:image/png;base64,%s"/>`, frame, f.Heat.png())
	}
	for _, s := range f.Series {
		c.lines(s)
	}
	c.printf(`</svg><rect class="frame" %s fill="none" stroke="#777" data-x="%g %g" data-y="%g %g"/>`, frame, f.X.Min, f.X.Max, f.Y.Min, f.Y.Max)
	for _, s := range f.Series {
		c.markers(s)
	}
	if f.Beneath != nil {
		c.strip(*f.Beneath)
	}
	height := c.legend()
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %v %v" width="%[1]v" height="%[2]v" font-family="Liberation Sans,Arial,sans-serif" font-size="%v">`+
		`<rect width="%[1]v" height="%[2]v" fill="#fff"/>%[4]s</svg>`+"\n", figureWidth, height, fontSize, c.out.String())
}

func (c *canvas) printf(format string, values ...any) { fmt.Fprintf(&c.out, format, values...) }

// x and y stop far outside the frame, where a browser could no longer draw.
func (c *canvas) x(value float64) float64 {
	return c.left + (frameRight-c.left)*min(max(c.X.share(value), -100), 100)
}

func (c *canvas) y(value float64) float64 {
	return c.bottom - (c.bottom-frameTop)*min(max(c.Y.share(value), -100), 100)
}

// textWidth is a guess: about half an em for each terminal column, and more for the wide signs.
func textWidth(text string) float64 {
	return fontSize * (0.53*float64(columns(text)) + 0.36*float64(strings.Count(text, "%")+strings.Count(text, "m")))
}

// text shrinks to fit its room.
func (c *canvas) text(text string, x, y, room float64, attributes string) {
	if width := 1.05 * textWidth(text); width > room {
		attributes += fmt.Sprintf(` font-size="%.1f"`, fontSize*room/width)
	}
	c.printf(`<text x="%.1f" y="%.1f" %s>%s</text>`, x, y, attributes, html.EscapeString(Printable(text)))
}

func (c *canvas) axes() {
	for _, t := range c.X.ticks() {
		c.printf(`<path d="M%.1f %vv6" stroke="#777"/>`, c.x(t.value), c.floor)
		c.text(t.label, min(c.x(t.value), figureWidth-3-textWidth(t.label)/2), c.floor+23, 110, `text-anchor="middle"`)
	}
	for _, t := range c.Y.ticks() {
		c.printf(`<path d="M%.1f %.1fh-6" stroke="#777"/>`, c.left, c.y(t.value))
		c.text(t.label, c.left-9, c.y(t.value)+6, figureWidth, `text-anchor="end"`)
	}
	c.text(c.X.Label, (c.left+frameRight)/2, c.floor+46, frameRight-c.left, `text-anchor="middle"`)
	c.text(c.Y.Label, -(frameTop+c.bottom)/2, 19, c.bottom-frameTop+30, `text-anchor="middle" transform="rotate(-90)"`)
}

func (c *canvas) stroke(path string, look Look) {
	c.printf(`<path d="%s" fill="none" stroke="%s" stroke-width="2.2" stroke-dasharray="%s" stroke-linejoin="round"/>`, path, look.colour(), look.style().dashes)
}

func (c *canvas) tint(path string, look Look, opacity float64) {
	c.printf(`<path d="%sz" fill="%s" fill-opacity="%v"/>`, path, look.colour(), opacity)
}

func (c *canvas) stamp(path string, look Look) {
	fill := "none"
	if look.style().filled {
		fill = look.colour()
	}
	c.printf(`<path d="%s" fill="%s" stroke="%s" stroke-width="1.2"/>`, path, fill, look.colour())
}

func (c *canvas) lines(s Series) {
	var path strings.Builder
	step := 'M'
	for _, point := range s.Points {
		if c.X.shows(point.X) && c.Y.shows(point.Y) && s.Shape != Markers {
			fmt.Fprintf(&path, "%c%.1f %.1f", step, c.x(point.X), c.y(point.Y))
			step = 'L'
		} else {
			step = 'M'
		}
	}
	switch {
	case s.Shape == Rule && len(s.Points) > 0 && c.X.shows(s.Points[0].X):
		c.stroke(fmt.Sprintf("M%.1f %vV%v", c.x(s.Points[0].X), frameTop, c.bottom), s.Look)
	case path.Len() == 0:
	case s.Shape == Area:
		c.tint(path.String(), s.Look, 0.18)
	default:
		c.stroke(path.String(), s.Look)
	}
}

// markers draws one that lies off the scale as an arrow at the edge.
func (c *canvas) markers(s Series) {
	var path, arrows strings.Builder
	for _, point := range s.Points {
		if s.Shape != Markers && s.Shape != MarkedLine || !c.X.shows(point.X) || !c.Y.shows(point.Y) {
			continue
		}
		x, y, radius := c.x(point.X), c.y(point.Y), 3.4*cmp.Or(point.Size, 1)
		edgeX, edgeY := min(max(x, c.left), frameRight), min(max(y, frameTop), c.bottom)
		if math.Abs(x-edgeX)+math.Abs(y-edgeY) < 0.5 {
			fmt.Fprintf(&path, "M%.1f %.1f%s", x, y, s.Look.style().outline(radius))
			continue
		}
		sin, cos := math.Sincos(math.Atan2(y-edgeY, x-edgeX))
		arrows.WriteString(arrow(edgeX, edgeY, sin, cos, max(radius, 5)))
	}
	if path.Len() > 0 {
		c.stamp(path.String(), s.Look)
	}
	if arrows.Len() > 0 {
		c.beyond = true
		c.printf(`<path d="%s" fill="none" stroke="%s" stroke-width="2"/>`, arrows.String(), s.Look.colour())
	}
}

// strip scales the highest value to its own height.
func (c *canvas) strip(s Strip) {
	highest := 1e-300
	for _, point := range s.Points {
		highest = max(highest, point.Y)
	}
	path := fmt.Sprintf("M%.1f %v", c.left, c.floor)
	for _, point := range s.Points {
		path += fmt.Sprintf("L%.1f %.1f", c.x(point.X), c.floor-(stripHeight-4)*point.Y/highest)
	}
	c.tint(path+fmt.Sprintf("L%v %v", frameRight, c.floor), s.Look, 0.6)
	c.printf(`<rect x="%.1f" y="%v" width="%.1f" height="%v" fill="none" stroke="#777"/>`, c.left, c.floor-stripHeight, frameRight-c.left, stripHeight)
	c.text(s.Label, c.left-9, c.floor-stripHeight/2+6, c.left-9, `text-anchor="end"`)
}

func arrow(x, y, sin, cos, size float64) string {
	return fmt.Sprintf("M%.1f %.1fL%.1f %.1fL%.1f %.1f", x-size*sin, y+size*cos, x+size*cos, y+size*sin, x+size*sin, y-size*cos)
}

// legend flows the entries into lines, and returns the height of the figure.
func (c *canvas) legend() float64 {
	const margin, key = 12.0, 30.0
	x, y := figureWidth, c.floor+48
	if c.X.Label == "" {
		y -= legendLine
	}
	entry := func(label string, indent float64) bool {
		if label == "" {
			return false
		}
		if x+indent+textWidth(label) > figureWidth {
			x, y = margin, y+legendLine
		}
		c.text(label, x+indent, y, figureWidth-margin-indent, "")
		return true
	}
	next := func(label string) { x += key + textWidth(label) + 12 }
	patch := func() string { return fmt.Sprintf("M%.1f %.1fh24v-14h-24", x, y+1) }
	if c.Heat != nil && entry(c.Heat.Label, key) {
		c.tint(patch(), c.Heat.Look, 0.8)
		next(c.Heat.Label)
	}
	for _, s := range c.Series {
		if len(s.Points) == 0 || !entry(s.Label, key) {
			continue
		}
		if s.Shape == Area {
			c.tint(patch(), s.Look, 0.18)
		} else if s.Shape != Markers {
			c.stroke(fmt.Sprintf("M%.1f %.1fh24", x, y-6), s.Look)
		}
		if s.Shape == Markers || s.Shape == MarkedLine {
			c.stamp(fmt.Sprintf("M%.1f %.1f%s", x+12, y-6, s.Look.style().outline(4.4)), s.Look)
		}
		next(s.Label)
	}
	if c.beyond && entry(c.Beyond, key) {
		c.printf(`<path d="%s" fill="none" stroke="#555" stroke-width="2"/>`, arrow(x+10, y-6, 0, 1, 5))
		next(c.Beyond)
	}
	entry(c.Note, 0)
	return y + 10
}

// png is the grid as a picture, one pixel to a value, in base 64.
func (h *Heat) png() string {
	columns := max(h.Columns, 1)
	rows := len(h.Values) / columns
	picture, shade := image.NewNRGBA(image.Rect(0, 0, columns, rows)), h.Look.style().colour
	for i, value := range h.Values {
		shade.A = 0
		if value > 0 {
			shade.A = uint8(205 * min(value, 1))
		}
		picture.SetNRGBA(i%columns, rows-1-i/columns, shade)
	}
	var encoded bytes.Buffer
	png.Encode(&encoded, picture) // to memory, which cannot fail
	return base64.StdEncoding.EncodeToString(encoded.Bytes())
}
