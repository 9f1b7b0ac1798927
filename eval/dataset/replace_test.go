package dataset

import (
	"bytes"
	"io"
	"os"
	"testing"
)

func FuzzShardOf(f *testing.F) {
	stored, _ := os.ReadFile("testdata/v1.parquet")
	f.Add(stored)
	f.Fuzz(func(t *testing.T, file []byte) {
		shard, ok := shardOf(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))))
		if ok && (shard.Index > shard.Count || !bytes.Contains(file, []byte(settingsKey))) {
			t.Errorf("the file passes for shard %v of a dataset", shard)
		}
	})
}
