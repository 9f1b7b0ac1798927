package hint

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"slices"
	"strings"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/notation"
	"github.com/golfgym/golfgym/internal/bad"
	"github.com/golfgym/golfgym/internal/input"
	"github.com/golfgym/golfgym/internal/jsonread"
	"github.com/golfgym/golfgym/internal/jsonwrite"
	"github.com/golfgym/golfgym/internal/request"
)

// A message is a request to Answer, read as far as all ops share it.
type message struct {
	data []byte
	op   string
	// entry is the position, unless noPosition says why there is none.
	entry      notation.Entry
	noPosition error
	// fields lacks the position's own, if there is a position.
	fields request.Fields
}

// read fills in as much as it can, so that even a failure repeats the id.
func (m *message) read(data []byte, beside []string) (err error) {
	if m.data, err = input.Text(data, input.MaxBytes); err != nil {
		return err
	}
	if beside == nil || bytes.HasPrefix(m.data, []byte("{")) {
		m.entry, m.noPosition = notation.ParseJSON(m.data)
	} else {
		m.entry, m.noPosition = oneBoard(m.data)
	}
	if m.fields = m.entry.Extra; m.noPosition != nil {
		all := request.Fields{}
		// Text that is no valid JSON object has no fields. Its op's own reader says what is wrong with it.
		_ = jsonread.Into(m.data, jsonread.Members(func(name string, value []byte) error {
			all[strings.ToLower(name)] = value
			return nil
		}))
		m.fields = all
	}
	op, err := m.fields.Text("op", "an op's name")
	m.op = strings.ToLower(cmp.Or(op, "hint"))
	for i := 0; i < len(beside) && err == nil; i += 2 {
		err = m.add(beside[i], beside[i+1])
	}
	return err
}

// add adds a field that came beside the request.
func (m *message) add(name, text string) error {
	given := string(bytes.Trim(m.fields[name], `"`))
	switch {
	case name == "rules" && m.noPosition == nil:
		var rules golf.Rules
		err := rules.UnmarshalText([]byte(text))
		err = cmp.Or(err, m.entry.Settle(&rules))
		m.entry.HasRules = true // so that the operator's rules cannot replace them unnoticed
		return err
	case m.fields.Has(name) && given != "" && !strings.EqualFold(given, text):
		return bad.Input("the body's %s, %.40q, contradicts the URL's, %.40q", name, given, text)
	case name == "op":
		m.op = text
		return nil
	case m.fields == nil:
		m.fields = request.Fields{}
	}
	if m.fields[name] = jsonwrite.String(nil, text); name == "seed" {
		m.fields[name] = []byte(text)
	}
	return nil
}

// position returns the request's position, under the operator's rules if there are any.
func (m *message) position(asked *golf.Rules) (*golf.Board, error) {
	return &m.entry.Board, cmp.Or(m.noPosition, m.entry.Settle(asked))
}

// repeatID makes the request's id the first field of the answer that starts at that offset.
func (m *message) repeatID(dst []byte, start int) []byte {
	id := jsontext.Value(m.fields["id"])
	if id == nil || id.Compact() != nil { // an answer is one line
		return dst
	}
	return slices.Insert(dst, start+1, slices.Concat([]byte(`"id":`), id, []byte(","))...)
}

// oneBoard reads a board in any of the forms that package notation knows.
func oneBoard(text []byte) (notation.Entry, error) {
	entries, err := notation.Parse(text)
	if err != nil {
		return notation.Entry{}, err
	}
	if len(entries) > 1 {
		return notation.Entry{}, bad.Input("the body has %d boards: send one a request", len(entries))
	}
	return entries[0], nil
}
