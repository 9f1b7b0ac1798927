package server

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/golfgym/golfgym/agents"
	"github.com/golfgym/golfgym/agents/exact"
	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/hint"
	"github.com/golfgym/golfgym/internal/input"
	"github.com/golfgym/golfgym/models/shipped"
)

const (
	cards    = `"waste":"TH","stock":["8H","2C"],"columns":[["JD","5H"],[],["9H"],[],[],[],["4S"]]`
	position = `{` + cards + `}`
	slowHint = `{"agent":"slow",` + cards + `}`
)

// A slowAgent thinks until it is released or told to stop.
type slowAgent struct{ started, release, stopped chan struct{} }

func (a slowAgent) Act(ctx context.Context, _ golf.View, _ *golf.Rand) (golf.Action, error) {
	a.started <- struct{}{}
	select {
	case <-a.release:
		return golf.Draw, nil
	case <-ctx.Done():
		a.stopped <- struct{}{}
		return 0, ctx.Err()
	}
}

func newServer(t testing.TB, options Options) (*Server, slowAgent) {
	t.Helper()
	slow := slowAgent{make(chan struct{}, 9), make(chan struct{}), make(chan struct{}, 9)}
	options.Hints = hint.Options{Agents: []string{"optimal", "greedy", "slow=exec:slow"}}
	options.Hints.Config.Exec = func(string, golf.Rules) (func() (agents.Agent, error), error) {
		return func() (agents.Agent, error) { return slow, nil }, nil
	}
	s, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	return s, slow
}

// request reads "METHOD /path" and headers as name, value pairs.
func request(route, body string, headers ...string) *http.Request {
	method, path, _ := strings.Cut(route, " ")
	r := httptest.NewRequest(method, path, strings.NewReader(body))
	r.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	return r
}

func expect(t *testing.T, s *Server, r *http.Request, status int, text string) *httptest.ResponseRecorder {
	t.Helper()
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	if w.Code != status || !strings.Contains(w.Body.String(), text) {
		t.Errorf("%s %s: got %d %.200s, want %d with %q", r.Method, r.URL, w.Code, w.Body, status, text)
	}
	return w
}

func TestOverloadIsRefusedWhileTheRestAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, slow := newServer(t, Options{Workers: 1, Timeout: time.Minute})
		go expect(t, s, request("POST /v1/hint", slowHint), http.StatusGatewayTimeout, `allows","code":"timeout"`)
		<-slow.started
		start := time.Now()
		w := expect(t, s, request("POST /v1/hint", slowHint), http.StatusServiceUnavailable, `"code":"busy"`)
		if waited := time.Since(start); waited > time.Second || w.Header().Get("Retry-After") == "" {
			t.Errorf("refused after %v with %v", waited, w.Header())
		}
		expect(t, s, request("GET /healthz", ""), http.StatusOK, "ok")
		expect(t, s, request("POST /v1/hint", `{"agent":"greedy",`+cards+`}`), http.StatusOK, `"action":2`)
		<-slow.stopped
		synctest.Wait()
		close(slow.release)
		expect(t, s, request("POST /v1/hint", slowHint), http.StatusOK, `"action":7`)
	})
}

// listen serves on loopback until the result is called, which returns Serve's error.
func listen(t *testing.T, s *Server) (url string, stop func() error) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- s.Serve(ctx, listener) }()
	return "http://" + listener.Addr().String(), func() error { cancel(); return <-done }
}

// post returns the status of a hint request, or 0 if it failed.
func post(ctx context.Context, url, body string) int {
	r, _ := http.NewRequestWithContext(ctx, http.MethodPost, url+"/v1/hint", strings.NewReader(body))
	r.Close = true
	answer, err := http.DefaultClient.Do(r)
	if err != nil {
		return 0
	}
	defer answer.Body.Close()
	return answer.StatusCode
}

func TestWorkStopsForAClientThatLeft(t *testing.T) {
	s, slow := newServer(t, Options{Timeout: time.Hour})
	url, stop := listen(t, s)
	ctx, leave := context.WithCancel(t.Context())
	go post(ctx, url, slowHint)
	<-slow.started
	leave()
	<-slow.stopped
	if err := stop(); err != nil {
		t.Error(err)
	}
}

func TestStoppingFinishesTheRequestsUnderWay(t *testing.T) {
	s, slow := newServer(t, Options{})
	url, stop := listen(t, s)
	status, stopped := make(chan int), make(chan error)
	go func() { status <- post(t.Context(), url, slowHint) }()
	<-slow.started
	go func() { stopped <- stop() }()
	for post(t.Context(), url, position) != 0 {
		time.Sleep(time.Millisecond)
	}
	close(slow.release)
	if status, err := <-status, <-stopped; status != http.StatusOK || err != nil {
		t.Errorf("got status %d and %v", status, err)
	}
}

func TestLargeBodies(t *testing.T) {
	s, _ := newServer(t, Options{})
	padded := position + strings.Repeat(" ", input.MaxBytes-len(position))
	expect(t, s, request("POST /v1/hint", padded), http.StatusOK, `"action":2`)
	for _, declared := range []int64{3 * input.MaxBytes, -1} {
		r, body := request("POST /v1/hint", ""), strings.NewReader(padded+padded+padded)
		r.Body, r.ContentLength = io.NopCloser(body), declared
		if expect(t, s, r, http.StatusRequestEntityTooLarge, "1 MB"); body.Len() < input.MaxBytes {
			t.Errorf("only %d bytes were left unread", body.Len())
		}
	}
}

func TestOnlyTheBytesThatArrivedHoldUpOtherUploads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, slow := newServer(t, Options{})
		padding := strings.Repeat(" ", 2*smallBody)
		stall := func(sent string) (end func()) {
			rest, client := io.Pipe()
			r := request("POST /v1/hint", "")
			r.Body, r.ContentLength = io.NopCloser(io.MultiReader(strings.NewReader(sent), rest)), -1
			go s.ServeHTTP(httptest.NewRecorder(), r)
			synctest.Wait()
			return func() { client.CloseWithError(io.ErrUnexpectedEOF) }
		}
		for range 100 {
			defer stall(padding)()
		}
		go expect(t, s, request("POST /v1/hint", slowHint+padding), http.StatusOK, `"action":7`)
		<-slow.started
		expect(t, s, request("POST /v1/hint", position+padding), http.StatusOK, `"action":2`)
		close(slow.release)
		synctest.Wait()

		end := stall(padding)
		s.uploaded.Add(maxUploads - s.uploaded.Load()) // as if many more had arrived
		expect(t, s, request("POST /v1/hint", position+padding[:smallBody]), http.StatusServiceUnavailable, "busy")
		expect(t, s, request("POST /v1/hint", position), http.StatusOK, `"action":2`)
		end()
		synctest.Wait()
		expect(t, s, request("POST /v1/hint", position+padding[:smallBody]), http.StatusOK, `"action":2`)
	})
}

func TestOtherOriginsNeedTheOperatorsLeave(t *testing.T) {
	const friend, allow = "https://friend.example", "Access-Control-Allow-Origin"
	from := func(route, origin string) *http.Request {
		return request(route, position, "Origin", origin, "Sec-Fetch-Site", "cross-site")
	}
	s, _ := newServer(t, Options{})
	expect(t, s, from("POST /v1/hint", friend), http.StatusForbidden, `allowed origins","code":"forbidden"`)
	for _, origin := range []string{friend + "/", "*"} {
		s, _ = newServer(t, Options{Origins: []string{origin}})
		preflight := expect(t, s, from("OPTIONS /v1/hint", friend), http.StatusNoContent, "")
		if w := expect(t, s, from("POST /v1/hint", friend), http.StatusOK, ""); w.Header().Get(allow) != friend || preflight.Header().Get(allow) != friend {
			t.Errorf("%s: got %v and %v", origin, preflight.Header(), w.Header())
		}
	}
	s, _ = newServer(t, Options{Origins: []string{friend}})
	expect(t, s, from("POST /v1/hint", "https://stranger.example"), http.StatusForbidden, "")
}

func TestAnOriginMatchesOrIsRefused(t *testing.T) {
	for typed, sent := range map[string]string{
		" HTTPS://Friend.example:443/": "https://friend.example", //nolint:gocritic // the space is what a user typed
		"http://localhost:80":          "http://localhost",
		"http://localhost:05173":       "http://localhost:5173",
		"https://friend.example:80":    "https://friend.example:80",
		"http://[0:0::1]:3000":         "http://[::1]:3000",
		"capacitor://localhost":        "capacitor://localhost",
	} {
		s, _ := newServer(t, Options{Origins: []string{typed}})
		expect(t, s, request("POST /v1/hint", position, "Origin", sent, "Sec-Fetch-Site", "cross-site"), http.StatusOK, "")
	}
	for _, typed := range []string{"", "null", "*/", "friend.example", "localhost:5173", "https://*.friend.example", "http://localhost:*",
		"https://friend.example/game", "https://friend.example?", "https://friend.example#", "https://me@friend.example", "https://bücher.example",
		"http://localhost:70000", "http://127.1", "wss://friend.example", "file://", "https://a.example https://b.example"} {
		if _, err := guardOrigins(nil, []string{typed}); !errors.Is(err, golf.ErrBadInput) {
			t.Errorf("%q: got %v", typed, err)
		}
	}
}

func TestLoopbackAnswersOnlyToItsOwnNames(t *testing.T) {
	for _, c := range []struct{ allowed, answered, refused []string }{
		{nil, []string{"localhost:8080", "LocalHost.", "golf.localhost", "127.0.0.1:1", "[::1]:8080"}, []string{"rebound.example:8080", "localhost.rebound.example", "127.0.0.1.rebound.example"}},
		{[]string{"Golf.example:443"}, []string{"golf.example", "golf.example:8443", "localhost"}, []string{"rebound.example", "www.golf.example"}},
		{[]string{"*"}, []string{"any.example"}, nil},
	} {
		s, _ := newServer(t, Options{Hosts: c.allowed})
		url, stop := listen(t, s)
		for _, host := range slices.Concat(c.answered, c.refused) {
			r, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, url+"/v1/agents", nil)
			r.Host, r.Close = host, true
			answer, err := http.DefaultClient.Do(r)
			if err != nil {
				t.Fatal(err)
			}
			if answer.Body.Close(); (answer.StatusCode == http.StatusForbidden) != slices.Contains(c.refused, host) {
				t.Errorf("allowing %v, %s got %s", c.allowed, host, answer.Status)
			}
		}
		if err := stop(); err != nil {
			t.Error(err)
		}
	}
	for _, typed := range []string{"", "https://golf.example", "*.golf.example", "golf.example/play"} {
		if _, err := New(Options{Hosts: []string{typed}}); err == nil || !strings.Contains(err.Error(), "bad host") {
			t.Errorf("%q: got %v", typed, err)
		}
	}
}

func TestWithTooLittleMemoryHintsAndReviewsEstimate(t *testing.T) {
	s, err := New(Options{Hints: hint.Options{Agents: []string{"optimal"}, Config: agents.Config{Models: shipped.Model, Solver: exact.NewPool(1 << 20)}}})
	if err != nil {
		t.Fatal(err)
	}
	game := expect(t, s, request("GET /v1/deal?deal=pysol:19", ""), http.StatusOK, "").Body.String()
	for _, objective := range []string{"cards", "win"} {
		w := expect(t, s, request("POST /v1/hint?objective="+objective, game), http.StatusOK, `"objective":"`+objective+`","exact":false`)
		if !strings.Contains(w.Body.String(), "too little memory") {
			t.Errorf("got %s", w.Body)
		}
	}
	expect(t, s, request("POST /v1/review", `{"deal":"pysol:19","moves":[]}`), http.StatusOK, `"exact":false`)
	expect(t, s, request("POST /v1/hint", position), http.StatusOK, `"exact":true`)
}

func TestThePageIsServed(t *testing.T) {
	s, _ := newServer(t, Options{})
	expect(t, s, request("GET /", ""), http.StatusOK, "<title>Golf Solitaire")
	if w := expect(t, s, request("GET /page/main.js", ""), http.StatusOK, "import"); !strings.Contains(w.Header().Get("Content-Type"), "javascript") {
		t.Errorf("got %v", w.Header())
	}
	expect(t, s, request("GET /page/none.js", ""), http.StatusNotFound, "")
	expect(t, s, request("GET /v1/hint", ""), http.StatusMethodNotAllowed, "")
}

func FuzzBodies(f *testing.F) {
	s, _ := newServer(f, Options{Timeout: time.Millisecond}) // the readers are the target, not the solves
	for _, c := range exchanges {
		f.Add(c.body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		for _, route := range []string{"POST /v1/hint", "POST /v1/move", "POST /v1/review", "POST /v1/winnable"} {
			w := httptest.NewRecorder()
			if s.ServeHTTP(w, request(route, strings.ReplaceAll(body, "slow", ""))); w.Code == http.StatusInternalServerError {
				t.Fatalf("%s: %s", route, w.Body)
			}
		}
	})
}

func FuzzQueriesAndHeaders(f *testing.F) {
	s, _ := newServer(f, Options{Timeout: time.Millisecond})
	f.Add("rules=wrap+must-play&agent=greedy&objective=cards&seed=1", "Waste: 2\nStock: 3 4\n1: A K\n", "golf.example.com", "https://example.com:8443")
	f.Add("deal=3@3x3r5&id=a", position, "[::1]:80", "http://[::1]")
	f.Fuzz(func(t *testing.T, query, body, host, origin string) {
		for _, route := range []string{"POST /v1/hint", "GET /v1/deal"} {
			w, r := httptest.NewRecorder(), request(route, body)
			r.URL.RawQuery = strings.ReplaceAll(query, "slow", "")
			if s.ServeHTTP(w, r); w.Code == http.StatusInternalServerError || !json.Valid(w.Body.Bytes()) {
				t.Fatalf("%s: %d %s", route, w.Code, w.Body)
			}
		}
		if names, err := parseHosts([]string{host}); err == nil && names[0] == "" {
			t.Errorf("the host %q has no name", host)
		}
		if sent, ok := parseOrigin(origin); ok {
			if again, _ := parseOrigin(sent); again != sent {
				t.Errorf("the origin %q reads back as %q", sent, again)
			}
		}
	})
}
