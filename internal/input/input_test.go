package input

import (
	"errors"
	"strings"
	"testing"

	"github.com/golfgym/golfgym/internal/bad"
)

func TestReadStopsOneBytePastTheLimit(t *testing.T) {
	const limit = 2 << 10
	if data, err := Read(strings.NewReader(strings.Repeat("x", limit)), limit); len(data) != limit || err != nil {
		t.Errorf("at the limit: %d bytes, error %v", len(data), err)
	}
	r := strings.NewReader(strings.Repeat("x", limit+5))
	if _, err := Read(r, limit); !errors.Is(err, bad.ErrInput) || !strings.HasSuffix(err.Error(), "of 2 KB") || r.Len() != 4 {
		t.Errorf("over the limit: %d bytes left, error %v", r.Len(), err)
	}
}

func TestTextFollowsAByteOrderMark(t *testing.T) {
	for _, data := range []string{"é", "\ufeffé", "\xff\xfe\xe9\x00", "\xfe\xff\x00\xe9"} {
		if text, err := Text([]byte(data), MaxBytes); string(text) != "é" || err != nil {
			t.Errorf("%q: got %q, error %v", data, text, err)
		}
	}
}

func TestTextIsValid(t *testing.T) {
	if text, _ := Text([]byte("Zo\xeb"), MaxBytes); string(text) != "Zo\ufffd" {
		t.Errorf("got %q", text)
	}
}
