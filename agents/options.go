package agents

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/bad"
	"github.com/golfgym/golfgym/internal/show"
)

// Options are the key=value pairs of one agent, for a Kind's Build to read. A key that Build does
// not ask for is refused, and so is a bad value, for which the getter returns its fallback.
type Options struct {
	agent string
	// raw is all the text after the colon, for a kind that has no pairs.
	raw    string
	values map[string]string
	known  []string
	// changed has each value that is not its fallback, in one spelling.
	changed map[string]string
	// asked has what replaces the options objective and work, and objective is what Objective returned.
	asked     Task
	objective golf.Objective
	fits      func(context.Context, golf.View) error // for Player.Fits
	err       error
}

// require adds a check to Player.Fits.
func (o *Options) require(check func(context.Context, golf.View) error) {
	earlier := o.fits
	o.fits = func(ctx context.Context, start golf.View) error {
		if earlier != nil {
			if err := earlier(ctx, start); err != nil {
				return err
			}
		}
		return check(ctx, start)
	}
}

// parse reads key=value,key=value. Keys have no letter case, and spaces around a key or a value
// are dropped.
func (o *Options) parse(text string) error {
	o.values, o.changed = map[string]string{}, map[string]string{}
	for strings.TrimSpace(text) != "" {
		end := strings.IndexAny(text+",", "=,")
		key := strings.ToLower(strings.TrimSpace(text[:end]))
		if key == "" {
			return bad.Input("%s: an option has no name: write key=value,key=value", o.agent)
		}
		if !strings.HasPrefix(text[end:], "=") {
			return bad.Input("%s: option %q has no value: write key=value, and quote a value that holds a comma", o.agent, key)
		}
		if _, repeated := o.values[key]; repeated {
			return bad.Input("%s: option %q is given twice", o.agent, key)
		}
		value, rest, ok := cutValue(text[end+1:])
		switch {
		case !ok:
			return bad.Input("%s: option %q has a bad quote: a quoted value ends with its quote, before a comma or the end", o.agent, key)
		case value == "":
			return bad.Input("%s: option %q has an empty value", o.agent, key)
		}
		o.values[key], text = value, rest
	}
	return nil
}

// cutValue splits off the value that text starts with. Within quotes, a doubled quote stands for
// one, and a backslash for itself, so that Windows paths need no escapes.
func cutValue(text string) (value, rest string, ok bool) {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, `"`) && !strings.HasPrefix(text, "'") {
		value, rest, _ = strings.Cut(text, ",")
		return strings.TrimSpace(value), rest, true
	}
	quote := text[:1]
	var parts []string
	for strings.HasPrefix(text, quote) {
		if value, text, ok = strings.Cut(text[1:], quote); !ok {
			return "", "", false
		}
		parts = append(parts, value)
	}
	rest, ok = strings.CutPrefix(strings.TrimSpace(text), ",")
	return strings.Join(parts, quote), rest, ok || rest == ""
}

// option reads one value with parse, and records it in the spelling of format.
func option[T comparable](o *Options, key string, fallback T, want string, parse func(string) (T, bool), format func(T) string) T {
	o.known = append(o.known, key)
	text, given := o.values[key]
	if !given {
		return fallback
	}
	value, ok := parse(text)
	if !ok {
		if o.err == nil {
			o.err = bad.Input("%s: %s=%q: want %s", o.agent, key, text, want)
		}
		return fallback
	}
	if value != fallback {
		o.changed[key] = format(value)
	}
	return value
}

// Text reads any text.
func (o *Options) Text(key, fallback string) string {
	return option(o, key, fallback, "", func(text string) (string, bool) { return text, true }, show.Quote)
}

// Int reads a whole number from least to most.
func (o *Options) Int(key string, fallback, least, most int) int {
	want := "a whole number from " + strconv.Itoa(least) + " to " + strconv.Itoa(most)
	return option(o, key, fallback, want, func(text string) (int, bool) {
		n, err := strconv.Atoi(text)
		return n, err == nil && least <= n && n <= most
	}, strconv.Itoa)
}

// Float reads a number from least to most.
func (o *Options) Float(key string, fallback, least, most float64) float64 {
	format := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
	return option(o, key, fallback, "a number from "+format(least)+" to "+format(most), func(text string) (float64, bool) {
		x, err := strconv.ParseFloat(text, 64)
		return x, err == nil && least <= x && x <= most
	}, format)
}

// Objective reads the option "objective". An agent that asks for it can be had for either objective
// through Player.For.
func (o *Options) Objective(fallback golf.Objective) golf.Objective {
	if o.asked.Objective != nil {
		o.values["objective"] = o.asked.Objective.String()
	}
	o.objective = option(o, "objective", fallback, "cards or win", func(text string) (golf.Objective, bool) {
		var objective golf.Objective
		err := objective.UnmarshalText([]byte(text))
		return objective, err == nil
	}, golf.Objective.String)
	return o.objective
}

// Bool reads true or false. The fallback is false.
func (o *Options) Bool(key string) bool {
	return option(o, key, false, "true or false", func(text string) (bool, bool) {
		on, err := strconv.ParseBool(strings.ToLower(text))
		return on, err == nil
	}, strconv.FormatBool)
}

// Choice reads one of some lower-case words, in any letter case. The first is the fallback.
func (o *Options) Choice(key string, words ...string) string {
	return option(o, key, words[0], strings.Join(words, " or "), func(text string) (string, bool) {
		text = strings.ToLower(text)
		return text, slices.Contains(words, text)
	}, show.Quote)
}

// finish reports a key that no getter asked for, or a bad value.
func (o *Options) finish() error {
	for _, key := range slices.Sorted(maps.Keys(o.values)) {
		switch {
		case len(o.known) == 0:
			return bad.Input("%s takes no options, and was given %q", o.agent, key)
		case !slices.Contains(o.known, key):
			return bad.Input("%s has no option %q: choose %s", o.agent, key, strings.Join(o.known, ", "))
		}
	}
	return o.err
}

// spec returns the one spelling of the agent: its options in order, without those at their default.
func (o *Options) spec() string {
	if o.raw != "" {
		return o.agent + ":" + o.raw
	}
	spec, separator := o.agent, ":"
	for _, key := range slices.Sorted(maps.Keys(o.changed)) {
		spec, separator = spec+separator+key+"="+o.changed[key], ","
	}
	return spec
}
