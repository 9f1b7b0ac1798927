//go:build amd64 || arm64

package exact

func assembled(
	reach func(space, room *uint32, words int, sources *uint32, nSources int, steps *uint32, nSteps int, ahead *uint32, set *uint64) (int, uint32),
	mergeAll func(space *int16, merges *uint32, n, size int),
	draw func(space, weights *int16, rowOf, positions *uint16, nPositions int, header, terms *uint32, pairs int, set *uint64, setWords int, end int16),
	handOver func(space *int16, positions *uint16, sets *uint64, setWords int, handovers *uint32, n int, stop uint32),
	visitNode func(masks, stands *uint64, node *uint32, wastes *uint32) int,
) *kernels {
	return &kernels{
		reach: func(j *reachJob, sources, steps int, set []uint64) (int, uint32) {
			return reach(&j.space[0], &j.layout.room[0], j.layout.words, &j.sources[0], sources, &j.steps[0].to, steps, &j.ahead[0], &set[0])
		},
		merge: func(space []vector, merges []merge, size int) {
			mergeAll(&space[0][0], &merges[0].to, len(merges), size)
		},
		draw: func(j *job, set []uint64, end int16) {
			half := len(j.positions) / 2
			draw(&j.space[0][0], &j.layout.weights[0][0][0], &j.layout.rowOf[0][0], &j.positions[half], half, &j.header.stop, &j.terms[0].back, j.layout.pairs, &set[0], len(set), end)
		},
		handOver: func(j *job, sets []uint64, setWords int, handovers []handover) {
			handOver(&j.space[0][0], &j.positions[len(j.positions)/2], &sets[0], setWords, &handovers[0].to, len(handovers), j.header.stop)
		},
		visit: func(s *sweeper, v *visit) int {
			return visitNode(&s.space[0][0], &s.stands[v.stands][0], &v.first, &s.wastes[0])
		},
	}
}
