// Package progress draws progress bars, on terminals only.
package progress

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A Bar shows how much of a job is done. It is safe for concurrent use. A nil Bar shows nothing.
type Bar struct{ bar *progressbar.ProgressBar }

// New returns a bar on w, or nil if w is not a terminal.
func New(w io.Writer, total int64, description string) *Bar {
	if f, ok := w.(*os.File); !ok || !term.IsTerminal(int(f.Fd())) {
		return nil
	}
	return &Bar{progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetDescription(description),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionFullWidth(),
		progressbar.OptionClearOnFinish(),
	)}
}

// A bar that cannot be drawn is no reason to stop a job, so the methods below drop their errors.

// Set says how much is done.
func (b *Bar) Set(done int64) {
	if b != nil {
		_ = b.bar.Set64(min(done, b.bar.GetMax64()))
	}
}

// Clear erases the bar until the next Set. Call it before other output, and when the job ends.
func (b *Bar) Clear() {
	if b != nil {
		_ = b.bar.Clear()
	}
}
