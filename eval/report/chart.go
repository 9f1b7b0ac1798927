package report

import (
	"math"
	"slices"

	"github.com/dustin/go-humanize"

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
	for decade, step := a.least, math.Ceil((a.most-a.least)/4); decade <= a.most; decade += step {
		a.Ticks = append(a.Ticks, tick{a.At(decade), duration(math.Pow(10, decade) * (1 + 1e-9))})
	}
	return a
}

// A scatter plots the cards left, fewest at the top, against the time a move.
type scatter struct {
	X, Y   axis
	Points []point
}

type point struct {
	eval.Score
	X, Y, Low, High float64
	// The label is at LabelY, on the left of the point if Left.
	LabelY float64
	Left   bool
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
	placeLabels(s.Points)
	return s
}

// A label's size on a phone, as shares of the chart.
const labelHeight, letterWidth, labelGap = 0.045, 0.026, 0.04

// placeLabels puts each label on a side of its point, as little below it as keeps it clear of the
// points and of the labels before it.
func placeLabels(points []point) {
	type box struct{ left, right, y float64 }
	var taken []box
	for _, p := range points {
		taken = append(taken, box{p.X - labelGap/2, p.X + labelGap/2, p.Y})
	}
	for i := range points {
		p := &points[i]
		width := min(letterWidth*float64(len([]rune(name(p.Score)))), 0.45)
		for try := 0; ; try++ {
			p.Left, p.LabelY = (p.X > 0.5) == (try%2 == 0), p.Y+float64(try/2)*labelHeight/2
			own := box{p.X + labelGap, p.X + labelGap + width, p.LabelY}
			if p.Left {
				own.left, own.right = p.X-labelGap-width, p.X-labelGap
			}
			overlaps := func(b box) bool { return b.left < own.right && own.left < b.right && math.Abs(b.y-own.y) < labelHeight }
			if try%2 == 0 && p.LabelY > 1 || own.left > -0.02 && own.right < 1.02 && !slices.ContainsFunc(taken, overlaps) {
				taken = append(taken, own)
				break
			}
		}
	}
}
