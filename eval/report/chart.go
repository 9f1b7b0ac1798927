package report

import (
	"math"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/rivo/uniseg"

	"github.com/golfgym/golfgym/eval"
)

// An axis maps a range of values to shares of a length.
type axis struct {
	least, most float64
	Ticks       []tick
}

type tick struct {
	At    float64
	Label string
}

// At returns where a value lies, or the nearer end if it is out of range.
func (a axis) At(value float64) float64 { return min(max((value-a.least)/(a.most-a.least), 0), 1) }

// linearAxis covers a range with at most seven round steps.
func linearAxis(least, most float64) axis {
	most = max(most, least+0.05)
	step := 0.01
	for i := 0; (most-least)/step > 6; i++ {
		step *= [...]float64{2, 2.5, 2}[i%3]
	}
	first, last := math.Floor(least/step), math.Ceil(most/step)
	a := axis{least: first * step, most: last * step}
	for n := first; n <= last; n++ {
		a.Ticks = append(a.Ticks, tick{a.At(n * step), humanize.FtoaWithDigits(n*step+1e-9, 2)})
	}
	return a
}

// timeAxis covers a range of the logarithm of seconds with whole decades.
func timeAxis(least, most float64) axis {
	a := axis{least: math.Floor(least - 0.1), most: math.Ceil(most + 0.1)}
	for decade, step := a.least, math.Ceil((a.most-a.least)/5); decade <= a.most; decade += step {
		a.Ticks = append(a.Ticks, tick{a.At(decade), duration(math.Pow(10, decade) * (1 + 1e-9))})
	}
	return a
}

// A scatter plots the cards left, fewest at the top, against the time a move.
type scatter struct {
	X, Y   axis
	Points []point
	// Labels are laid out twice, for a wide screen and for a phone.
	Wide, Narrow []label
}

type point struct {
	eval.Score
	X, Y, Low, High float64
	// Stronger is the next point of the frontier, if this one is on it: the fair agents that no
	// faster agent beats.
	Stronger *point
}

func newScatter(ranking []eval.Score) scatter {
	times := make([]float64, len(ranking))
	for i, a := range ranking {
		times[i] = math.Log10(max(a.SecondsPerMove, 1e-9))
	}
	best, worst := ranking[0].Mean, ranking[len(ranking)-1].Mean
	room := 0.06*(worst-best) + 0.1
	s := scatter{X: timeAxis(slices.Min(times), slices.Max(times)), Y: linearAxis(max(best-room, 0), worst+room), Points: make([]point, len(ranking))}
	var frontier *point
	for i, a := range ranking {
		p := &s.Points[i]
		*p = point{Score: a, X: s.X.At(times[i]), Y: s.Y.At(a.Mean), Low: s.Y.At(a.CI95[0]), High: s.Y.At(a.CI95[1])}
		if !a.SeesStock && (frontier == nil || p.X < frontier.X) {
			p.Stronger, frontier = frontier, p
		}
	}
	s.Wide, s.Narrow = placeLabels(s.Points, 720), placeLabels(s.Points, 270)
	return s
}

// A label is a point's name, beside it or a little above or below that.
type label struct {
	Name string
	X, Y float64
	Left bool
}

// A box is a line of text, or a point, centred on y.
type box struct{ left, right, y float64 }

// placeLabels keeps each label clear of the points and the labels before it, in a chart that is
// about that many pixels wide.
func placeLabels(points []point, pixels float64) []label {
	const height, tries = 0.045, 24
	var taken []box
	for _, p := range points {
		taken = append(taken, box{p.X - 5/pixels, p.X + 5/pixels, p.Y})
	}
	labels := make([]label, len(points))
	for i, p := range points {
		gap, width := 10/pixels, min(8*float64(uniseg.StringWidth(name(p.Score)))/pixels, 0.6)
		// The last try is the first again, for a crowd in which no place is free.
		for try := range tries + 1 {
			step := try % tries / 2 // level, above, below, further above, and so on
			l := label{name(p.Score), p.X, p.Y + float64((step+1)/2*(1-step%2*2))*height/2, (p.X > 0.6) == (try%2 == 0)}
			own := box{p.X + gap, p.X + gap + width, l.Y}
			if l.Left {
				own.left, own.right = p.X-gap-width, p.X-gap
			}
			overlaps := func(b box) bool { return b.left < own.right && own.left < b.right && math.Abs(b.y-own.y) < height }
			if try == tries || own.left > 0 && own.right < 1+2*gap && l.Y > -height && l.Y < 1 && !slices.ContainsFunc(taken, overlaps) {
				labels[i], taken = l, append(taken, own)
				break
			}
		}
	}
	return labels
}
