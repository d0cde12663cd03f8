package tables

import (
	"fmt"
	"image/color"
)

// A marker is the outline of a shape of radius r, as a path from its centre.
type marker struct {
	outline func(r float64) string
	filled  bool
}

func circle(r float64) string {
	return fmt.Sprintf("m-%.1f 0a%.1[1]f %.1[1]f 0 1 0 %.1[2]f 0a%.1[1]f %.1[1]f 0 1 0-%.1[2]f 0", r, 2*r)
}
func triangle(r float64) string {
	return fmt.Sprintf("m0-%.1fl%.1f %.1fh-%.1fz", 1.2*r, 1.1*r, 1.9*r, 2.2*r)
}
func square(r float64) string {
	return fmt.Sprintf("m-%.1f-%.1[1]fh%.1[2]fv%.1[2]fh-%.1[2]fz", 0.85*r, 1.7*r)
}
func cross(r float64) string {
	return fmt.Sprintf("m-%.1f-%.1[1]fl%.1[2]f %.1[2]fm0-%.1[2]fl-%.1[2]f %.1[2]f", 0.8*r, 1.6*r)
}
func plus(r float64) string { return fmt.Sprintf("m-%.1f 0h%.1fm-%.1[1]f-%.1[1]fv%.1[2]f", r, 2*r) }

var (
	blue, vermilion = color.NRGBA{0x00, 0x72, 0xb2, 0xff}, color.NRGBA{0xd5, 0x5e, 0x00, 0xff}
	green, purple   = color.NRGBA{0x00, 0x9e, 0x73, 0xff}, color.NRGBA{0xb0, 0x4f, 0x8c, 0xff}
	orange, sky     = color.NRGBA{0xe6, 0x9f, 0x00, 0xff}, color.NRGBA{0x56, 0xb4, 0xe9, 0xff}
	grey, black     = color.NRGBA{0x77, 0x77, 0x77, 0xff}, color.NRGBA{0x00, 0x00, 0x00, 0xff}
)

type style struct {
	colour color.NRGBA
	dashes string
	marker
}

// style starts over after the last look.
func (l Look) style() style { return looks[uint(l)%uint(len(looks))] }

var looks = [...]style{
	Blue:      {blue, "none", marker{circle, false}},
	Vermilion: {vermilion, "9 3", marker{triangle, true}},
	Green:     {green, "3 3", marker{square, true}},
	Purple:    {purple, "9 3 2 3", marker{circle, true}},
	Orange:    {orange, "14 5", marker{square, false}},
	Sky:       {sky, "6 6", marker{triangle, false}},
	Grey:      {grey, "2 5", marker{cross, false}},
	Black:     {black, "none", marker{plus, false}},
	{blue, "6 6", marker{square, true}},
	{purple, "3 3", marker{plus, false}},
	{black, "14 5", marker{circle, true}},
	{orange, "3 3", marker{triangle, true}},
	{green, "14 5", marker{cross, false}},
	{purple, "none", marker{square, false}},
	{orange, "none", marker{cross, false}},
	{sky, "none", marker{circle, true}},
}

// Looks is how many there are.
const Looks = Look(len(looks))

func (l Look) colour() string {
	c := l.style().colour
	return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
}
