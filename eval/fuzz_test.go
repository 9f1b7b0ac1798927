package eval_test

import (
	"encoding/json"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/golfgym/golfgym/eval"
)

// Whatever a shard's files hold, even with the right checksum, they are refused or give a result.
func FuzzShardFiles(f *testing.F) {
	rows, _ := os.ReadFile("testdata/v1-1.csv")
	settings, _ := os.ReadFile("testdata/v1-1.csv.json")
	whole := strings.NewReplacer(`"1/2"`, `"1/1"`, `"deal_count": 2`, `"deal_count": 1`).Replace(string(settings))
	f.Add(rows, []byte(whole))
	f.Add([]byte("\ufeff"+strings.NewReplacer(",", ";", ".", ",", "\n", "\r\n").Replace(string(rows))),
		[]byte(strings.NewReplacer(`"luck"`, `"reshuffle": true, "boards_digest": "a", "other_programs": ["v1"], "luck"`,
			`"spec": "greedy"`, `"spec": "greedy", "trained_on": "pysol:1"`).Replace(whole)))
	path := filepath.Join(f.TempDir(), "games.csv")
	f.Fuzz(func(t *testing.T, rows, settings []byte) {
		var manifest map[string]any
		if json.Unmarshal(settings, &manifest) == nil && manifest != nil {
			manifest["bytes"], manifest["crc32"] = len(rows), crc32.ChecksumIEEE(rows)
			settings, _ = json.Marshal(manifest)
		}
		write(t, path, rows)
		write(t, path+".json", settings)
		r, err := eval.Merge(t.Context(), []string{path}, "")
		if err != nil {
			return
		}
		if _, err := json.Marshal(r); err != nil || r.Games != r.Planned {
			t.Errorf("%d of %d games, error %v", r.Games, r.Planned, err)
		}
	})
}
