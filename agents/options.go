package agents

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/golfgym/golfgym/internal/bad"
)

// options holds the key=value pairs of one agent. Its getters return the fallback for a bad value
// and keep the error for finish.
type options struct {
	agent  string
	values map[string]string
	known  []string
	err    error
}

func parseOptions(agent, text string) *options {
	o := &options{agent: agent, values: map[string]string{}}
	for pair := range strings.SplitSeq(text, ",") {
		if key, value, _ := strings.Cut(pair, "="); key != "" {
			o.values[key] = value
		}
	}
	return o
}

func (o *options) text(key, fallback string) string {
	o.known = append(o.known, key)
	if value, ok := o.values[key]; ok {
		return value
	}
	return fallback
}

func (o *options) integer(key string, fallback, least, most int) int {
	text := o.text(key, strconv.Itoa(fallback))
	n, err := strconv.Atoi(text)
	if err != nil || n < least || n > most {
		o.err = bad.Input("%s: %s=%s: want a whole number from %d to %d", o.agent, key, text, least, most)
		return fallback
	}
	return n
}

func (o *options) flag(key string) bool {
	text := o.text(key, "false")
	on, err := strconv.ParseBool(text)
	if err != nil {
		o.err = bad.Input("%s: %s=%s: want true or false", o.agent, key, text)
	}
	return on
}

// finish reports a bad value, or a key that no getter asked for.
func (o *options) finish() error {
	for _, key := range slices.Sorted(maps.Keys(o.values)) {
		if !slices.Contains(o.known, key) {
			return bad.Input("%s has no option %q: choose %s", o.agent, key, strings.Join(o.known, ", "))
		}
	}
	return o.err
}
