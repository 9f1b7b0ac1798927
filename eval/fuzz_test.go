package eval

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

// Whatever a shard's files hold, even with the right checksum, they are refused or give a result.
func FuzzShardFiles(f *testing.F) {
	rows, _ := os.ReadFile("testdata/v1-1.csv")
	settings, _ := os.ReadFile("testdata/v1-1.csv.json")
	f.Add(rows, settings)
	path := filepath.Join(f.TempDir(), "games.csv")
	f.Fuzz(func(t *testing.T, rows, settings []byte) {
		l, err := parseLedger(settings)
		if err != nil {
			return
		}
		if err := os.WriteFile(path, rows, 0o600); err != nil {
			t.Fatal(err)
		}
		total := newTally(&l.Settings)
		if l.replay(t.Context(), path, func(b *batch) error { total.add(b); return nil }) != nil {
			return
		}
		if _, err := json.Marshal(total.result()); err != nil || total.games != l.Games {
			t.Errorf("%d of %d games, error %v", total.games, l.Games, err)
		}
	})
}
