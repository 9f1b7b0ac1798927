package deals

import (
	"cmp"
	"slices"
)

// Repeated returns the name of a deal that the set lists more than once, if there is one.
func (s *Set) Repeated() (name string, ok bool) {
	var spans []*span
	files := map[string]bool{}
	for _, p := range s.parts {
		if sp, ok := p.(*span); ok {
			spans = append(spans, sp)
		} else if files[p.String()] {
			return p.name(0), true
		}
		files[p.String()] = true
	}
	slices.SortFunc(spans, func(a, b *span) int { return cmp.Or(cmp.Compare(a.prefix, b.prefix), a.first.Cmp(b.first)) })
	for i := 1; i < len(spans); i++ {
		if a, b := spans[i-1], spans[i]; a.source == b.source && b.first.Cmp(a.number(a.count)) < 0 {
			return b.name(0), true
		}
	}
	return "", false
}
