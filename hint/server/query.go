package server

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/hint"
	"github.com/golfgym/golfgym/internal/bad"
)

// readQuery returns a request's parameters. It refuses all but the known ones, since one that is
// mistyped would give the answer to another question.
func readQuery(r *http.Request, known ...string) (url.Values, error) {
	if r.URL.RawQuery == "" {
		return nil, nil
	}
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, bad.Input("bad query: %w", err)
	}
	for name, values := range query {
		switch {
		case len(known) == 0:
			return nil, bad.Input("unknown parameter %.40q: this request takes none", name)
		case !slices.Contains(known, name):
			return nil, bad.Input("unknown parameter %.40q: choose %s", name, strings.Join(known, ", "))
		case len(values) > 1:
			return nil, bad.Input("the parameter %q is given twice", name)
		case name == "rules": // a query turns the + before a modifier into a space
			values[0] = strings.Join(strings.Fields(values[0]), "+")
		}
	}
	return query, nil
}

// addQuery adds the query's agent, objective and seed to what the body asked for.
func addQuery(r *hint.Request, query url.Values) error {
	if agent := query.Get("agent"); agent != "" {
		if r.Agent != "" && !strings.EqualFold(r.Agent, agent) {
			return contradiction("agent", r.Agent, agent)
		}
		r.Agent = agent
	}
	if text := query.Get("objective"); text != "" {
		objective, err := golf.ParseObjective(text)
		if err != nil {
			return err
		}
		if r.Objective != nil && *r.Objective != objective {
			return contradiction("objective", r.Objective.String(), text)
		}
		r.Objective = &objective
	}
	if text := query.Get("seed"); text != "" {
		seed, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			return bad.Input(`"seed" must be a whole number from 0`)
		}
		if r.Seed != nil && *r.Seed != seed {
			return contradiction("seed", strconv.FormatUint(*r.Seed, 10), text)
		}
		r.Seed = &seed
	}
	return nil
}

func contradiction(name, body, query string) error {
	return bad.Input("the body's %s, %.40q, contradicts the query's, %.40q", name, body, query)
}
