package version

import (
	"runtime/debug"
	"testing"
)

func TestTheVersionIsThisModules(t *testing.T) {
	user := debug.Module{Path: "example.com/user", Version: "v9.0.0"}
	for _, c := range []struct {
		info *debug.BuildInfo
		want string
	}{
		{nil, ""},
		{&debug.BuildInfo{Main: debug.Module{Path: module, Version: "v0.1.0"}}, "v0.1.0"},
		{&debug.BuildInfo{Main: debug.Module{Path: module, Version: "(devel)"}}, ""},
		{&debug.BuildInfo{Main: user, Deps: []*debug.Module{{Path: module, Version: "v0.2.0"}}}, "v0.2.0"},
		{&debug.BuildInfo{Main: user, Deps: []*debug.Module{{Path: module, Version: "v0.2.0", Replace: &debug.Module{Version: "(devel)"}}}}, ""},
	} {
		if got := recorded(c.info); got != c.want {
			t.Errorf("%v: got %q, want %q", c.info, got, c.want)
		}
	}
}
