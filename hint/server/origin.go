package server

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/golfgym/golfgym/internal/bad"
)

var errOrigin = errors.New("pages of other sites may not call this server: its operator can allow one with --allow-origin")

// guardOrigins lets the pages of the allowed origins call the API, and refuses those of other sites
// before any work is done. Programs other than browsers send no origin, and always pass.
func guardOrigins(next http.Handler, origins []string) (http.Handler, error) {
	guard := http.NewCrossOriginProtection()
	allowed := map[string]bool{}
	for _, origin := range origins {
		origin = strings.ToLower(strings.TrimSuffix(origin, "/"))
		// The guard is only asked whether the origin is well formed: allowed ones never reach it.
		if origin != "*" && guard.AddTrustedOrigin(origin) != nil {
			return nil, bad.Input("bad origin %q: write a scheme and a host, such as https://example.com or http://localhost:5173, or *", origin)
		}
		allowed[origin] = true
	}
	everyone := slices.Contains(origins, "*")
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header, origin := w.Header(), r.Header.Get("Origin")
		if len(allowed) > 0 {
			header.Set("Vary", "Origin")
		}
		if origin != "" && (everyone || allowed[origin]) {
			header.Set("Access-Control-Allow-Origin", origin)
			header.Set("Access-Control-Expose-Headers", "Retry-After")
			if r.Method == http.MethodOptions {
				header.Set("Access-Control-Allow-Headers", "Content-Type")
				header.Set("Access-Control-Allow-Methods", "GET, POST")
				header.Set("Access-Control-Max-Age", "7200")
				w.WriteHeader(http.StatusNoContent)
				return
			}
		} else if guard.Check(r) != nil {
			fail(w, errOrigin)
			return
		}
		next.ServeHTTP(w, r)
	}), nil
}
