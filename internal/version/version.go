// Package version says which golfgym is running.
package version

import "runtime/debug"

const module = "github.com/golfgym/golfgym"

// String returns the module's version as Go recorded it from git: the tag, or else the commit. In
// another program it is that of the dependency. It is empty for a build that recorded none.
func String() string {
	info, _ := debug.ReadBuildInfo()
	return recorded(info)
}

func recorded(info *debug.BuildInfo) string {
	if info == nil {
		return ""
	}
	for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if m.Path != module {
			continue
		}
		if m.Replace != nil {
			m = m.Replace
		}
		if m.Version != "(devel)" {
			return m.Version
		}
	}
	return ""
}
