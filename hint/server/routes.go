package server

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"net/http"
	"strings"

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
	name, rules := namedDeal(r)
	return table.Deal(dst, name, rules)
}

func namedDeal(r *http.Request) (name, rules string) {
	query := r.URL.Query()
	// A query turns the + before a modifier into a space.
	return query.Get("deal"), strings.Join(strings.Fields(query.Get("rules")), "+")
}

func (s *Server) par(_ []byte, r *http.Request, _ []byte) ([]byte, error) {
	board, _, err := table.Board(namedDeal(r))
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

func move(dst []byte, _ *http.Request, body []byte) ([]byte, error) { return table.Move(dst, body) }

func (s *Server) hint(dst []byte, r *http.Request, body []byte) ([]byte, error) {
	request, err := s.hintRequest(body)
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

// hintRequest reads a JSON position, or one board in any other form.
func (s *Server) hintRequest(body []byte) (hint.Request, error) {
	if bytes.HasPrefix(body, []byte("{")) {
		return s.advisor.ParseRequest(body)
	}
	entries, err := notation.Parse(body)
	if err != nil {
		return hint.Request{}, err
	}
	if len(entries) > 1 {
		return hint.Request{}, bad.Input("the body has %d boards: send one a request", len(entries))
	}
	return s.advisor.Request(&entries[0])
}
