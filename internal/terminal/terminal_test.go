package terminal

import "testing"

func TestWrap(t *testing.T) {
	const text = `Play every agent on the same deals, and rank them.
  golfgym compare greedy heuristic --deals 1-5000
  tips  a strategy guide's tips, applied in order
      --report FILE   write a page with charts to FILE
`
	const narrow = `Play every agent on the same deals, and
rank them.
  golfgym compare greedy heuristic --deals 1-5000
  tips  a strategy guide's tips, applied
        in order
      --report FILE
        write a page with charts to FILE
`
	for width, want := range map[int]string{0: text, 80: text, 40: narrow} {
		if got := Wrap(text, width); got != want {
			t.Errorf("%d columns:\n%s", width, got)
		}
	}
}
