package settings

import (
	"reflect"
	"strings"
	"testing"
	"time"
)

type record struct {
	Steps int64         `flag:"max-steps" range:"0 1e9"`
	Rate  float64       `flag:"rate"`
	Time  time.Duration `flag:"time"`
}

func TestEverySpellingGivesTheSameSettings(t *testing.T) {
	for _, text := range []string{
		`{"max-steps": 1000, "rate": 1e-3, "time": "1m"}`,
		"\ufeff{\r\n\t\"max-steps\": \"1000\",\r\n\t\"rate\": 0.001,\r\n\t\"time\": \"60s\"\r\n}\r\n",
		`{"max-steps": 1000.0, "rate": 0.001, "time": "1m"}`,
		"max-steps: 1e3\nrate: 0.001\ntime: 1m",
		"---\nmax-steps: 01000\nrate: 0.001\ntime: 1m",
		"# my run\n\nMax_Steps: 1_000\n--rate: .001\nTIME: 1m # short\n",
	} {
		var got record
		values, err := decode([]byte(text))
		if err == nil {
			err = Set(&got, values)
		}
		if err != nil || got != (record{1000, 0.001, time.Minute}) {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, cause := range map[string]string{
		"rate: 1\nRate: 2":       "rate is set twice",
		"rate: 1\n---\ntime: 1s": "second document",
		"rate: [1, 2]":           "line 1",
		"rate = 1":               "NAME: VALUE",
	} {
		if _, err := decode([]byte(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.20q: %v, want %q", text, err, cause)
		}
	}
	if err := Check(&record{Steps: -1}); err == nil || !strings.Contains(err.Error(), "`max-steps` -1: want a number from 0 to 1e9") {
		t.Error(err)
	}
}

func FuzzSettings(f *testing.F) {
	f.Add([]byte("max_steps: 12\nrate: 0.5\ntime: 3s"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second record
		if values, err := decode(data); err != nil || Set(&first, values) != nil {
			return
		}
		if err := Set(&second, Values(&first)); err != nil || !reflect.DeepEqual(Values(&first), Values(&second)) {
			t.Fatalf("%+v became %+v: %v", first, second, err)
		}
	})
}
