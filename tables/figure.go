package tables

// Figure is a chart as a value.
type Figure struct {
	Name    string // for its file
	Title   string
	Note    string // in the legend, after the series
	X, Y    Axis
	Heat    *Heat // under the series
	Series  []Series
	Beneath *Strip // in a frame of its own, over the same X
	Low     bool   // the frame is only a few lines high
	// Beyond explains the arrows that stand for markers off the scale. It enters
	// the legend if there are any.
	Beyond string
}

// Add draws more series, over those before.
func (f *Figure) Add(series ...Series) { f.Series = append(f.Series, series...) }

// Strip is a line of values from 0 up, with the area under it tinted.
type Strip struct {
	Label  string
	Look   Look
	Points []Point
}

// Heat shades the whole frame by a grid of values from 0 to 1, row by row from
// the bottom left.
type Heat struct {
	Label   string
	Look    Look
	Columns int
	Values  []float64
}

// Axis is one axis of a figure.
type Axis struct {
	Label    string   // with the unit
	Min, Max float64  // if equal, they are taken from the data
	Log      bool     // values that are not positive are left out
	Percent  bool     // ticks show fractions as percentages
	Names    []string // if set, the ticks at 0, 1, …
}

// Series is one thing drawn in a figure. It enters the legend if it has a label.
type Series struct {
	Label  string
	Shape  Shape
	Look   Look
	Points []Point
}

// Add appends a point.
func (s *Series) Add(x, y float64) { s.AddSized(x, y, 0) }

// AddSized appends one whose marker has another size.
func (s *Series) AddSized(x, y, size float64) { s.Points = append(s.Points, Point{x, y, size}) }

// Point is a place in a figure. One with a NaN is left out, and breaks a line.
type Point struct {
	X, Y float64
	Size float64 // of its marker, relative to the usual radius; 0 means 1
}

// Shape says how points are drawn.
type Shape int

// The shapes.
const (
	Line Shape = iota
	Markers
	MarkedLine
	Area // the polygon through the points, tinted
	Rule // a vertical line at the X of its one point
)

// Look pairs a colour with a dash pattern and a marker, so that colour is
// never the only cue.
type Look int

// The looks, in Okabe and Ito's colours for colour-blind readers. More
// after Black pair the same colours with other dashes and markers.
const (
	Blue Look = iota
	Vermilion
	Green
	Purple
	Orange
	Sky
	Grey
	Black
)
