package server

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/notation"
	"github.com/golfgym/golfgym/eval/grade"
	"github.com/golfgym/golfgym/eval/review"
	"github.com/golfgym/golfgym/hint"
	"github.com/golfgym/golfgym/hint/table"
	"github.com/golfgym/golfgym/internal/bad"
)

//go:embed openapi.json
var openAPI string

// routes is the API. Whatever may take long is a POST, which pages of other sites cannot trigger.
func (s *Server) routes() map[string]answerer {
	return map[string]answerer{
		"GET /healthz":      constant(`{"status":"ok"}`),
		"GET /openapi.json": constant(openAPI),
		"GET /v1/agents":    s.agents,
		"GET /v1/deal":      s.deal,
		"GET /v1/par":       s.par,
		"POST /v1/move":     move,
		"POST /v1/review":   s.review,
		"POST /v1/hint":     s.hint,
	}
}

func constant(text string) answerer {
	return func(dst []byte, _ *http.Request, _ []byte) ([]byte, error) { return append(dst, text...), nil }
}

func (s *Server) agents([]byte, *http.Request, []byte) ([]byte, error) {
	return json.Marshal(map[string][]string{"agents": s.advisor.Agents()})
}

func (s *Server) deal(dst []byte, r *http.Request, _ []byte) ([]byte, error) {
	query, err := readQuery(r, "deal", "rules")
	if err != nil {
		return nil, err
	}
	return table.Deal(dst, query.Get("deal"), query.Get("rules"))
}

func (s *Server) par(_ []byte, r *http.Request, _ []byte) ([]byte, error) {
	query, err := readQuery(r, "deal", "rules")
	if err != nil {
		return nil, err
	}
	board, _, err := table.Board(query.Get("deal"), query.Get("rules"))
	if err != nil {
		return nil, err
	}
	position, err := board.Position()
	if err != nil {
		return nil, err
	}
	return s.work(r, s.pars, func(context.Context) ([]byte, error) { return json.Marshal(grade.Rate(position)) })
}

func (s *Server) review(_ []byte, r *http.Request, body []byte) ([]byte, error) {
	if _, err := readQuery(r); err != nil {
		return nil, err
	}
	record, err := review.ParseRecord(body, nil)
	if err != nil {
		return nil, err
	}
	return s.work(r, s.reviews, func(ctx context.Context) ([]byte, error) {
		judged, err := review.Game(ctx, s.options.Hints.Config.Solver, record, nil)
		if err != nil {
			return nil, err
		}
		return json.Marshal(judged)
	})
}

func move(dst []byte, r *http.Request, body []byte) ([]byte, error) {
	if _, err := readQuery(r); err != nil {
		return nil, err
	}
	return table.Move(dst, body)
}

func (s *Server) hint(dst []byte, r *http.Request, body []byte) ([]byte, error) {
	request, err := s.hintRequest(r, body)
	if err != nil {
		return nil, err
	}
	agent, err := s.advisor.Find(request.Agent)
	if err != nil {
		return nil, err
	}
	return s.work(r, s.hints[agent], func(ctx context.Context) ([]byte, error) {
		h, err := s.advisor.Hint(ctx, &request)
		return h.AppendJSON(dst), err
	})
}

func (s *Server) hintRequest(r *http.Request, body []byte) (request hint.Request, err error) {
	query, err := readQuery(r, "rules", "agent", "objective", "seed")
	if err != nil {
		return request, err
	}
	entry, err := parseBoard(body)
	if err != nil {
		return request, err
	}
	if text := query.Get("rules"); text != "" {
		rules, err := golf.ParseRules(text)
		if err = cmp.Or(err, entry.Settle(&rules)); err != nil {
			return request, err
		}
		entry.HasRules = true // so that the operator's rules cannot replace them unnoticed
	}
	if request, err = s.advisor.Request(&entry); err == nil {
		err = addQuery(&request, query)
	}
	return request, err
}

// parseBoard reads a JSON position, or one board in any other form.
func parseBoard(body []byte) (notation.Entry, error) {
	if bytes.HasPrefix(body, []byte("{")) {
		return notation.ParseJSON(body)
	}
	entries, err := notation.Parse(body)
	if err != nil {
		return notation.Entry{}, err
	}
	if len(entries) > 1 {
		return notation.Entry{}, bad.Input("the body has %d boards: send one a request", len(entries))
	}
	return entries[0], nil
}

// wrongMethod answers for a path that takes another method.
func wrongMethod(method string) http.HandlerFunc {
	allow := strings.Replace(method, http.MethodGet, "GET, HEAD", 1)
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Allow", allow)
		write(w, http.StatusMethodNotAllowed, hint.AppendError(nil, fmt.Errorf("%s takes %s", r.URL.Path, method)))
	}
}

func unknownPath(w http.ResponseWriter, r *http.Request) {
	write(w, http.StatusNotFound, hint.AppendError(nil, fmt.Errorf("there is no %.60q: /openapi.json lists the requests", r.URL.Path)))
}
