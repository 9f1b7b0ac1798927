package external

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"
)

// grace is how long a program may take to end by itself once its input or output is closed.
const grace = 2 * time.Second

// A process is a running program and whatever it starts.
type process struct {
	cmd           *exec.Cmd
	stdin, stdout *os.File
	stderr        tail
	ended         chan struct{} // closed once the program has ended and stderr is complete
}

func start(words []string, stderr io.Writer) (*process, error) {
	p := &process{cmd: exec.Command(words[0], words[1:]...), stderr: tail{echo: stderr}, ended: make(chan struct{})}
	// The pipes are not those of exec.Cmd, whose Wait would close them before all was read.
	input, stdin, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer input.Close()
	stdout, output, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, stdin.Close())
	}
	defer output.Close()
	p.stdin, p.stdout = stdin, stdout
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = input, output, &p.stderr
	p.cmd.SysProcAttr, p.cmd.WaitDelay = attributes(), grace/10
	started := make(chan error)
	go p.run(started)
	if err := <-started; err != nil {
		return nil, errors.Join(err, stdin.Close(), stdout.Close())
	}
	return p, nil
}

func (p *process) run(started chan<- error) {
	// Linux sends the parent-death signal when the starting thread ends, so keep that thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := p.cmd.Start()
	if started <- err; err == nil {
		_ = p.cmd.Wait() // ProcessState has the outcome
		killGroup(p.cmd.Process)
	}
	close(p.ended)
}

// kill ends the program and its children, and interrupts any read or write.
func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have ended already
	<-p.ended
	p.stdin.Close()
	p.stdout.Close()
}

func (p *process) endsSoon() bool {
	select {
	case <-p.ended:
		return true
	case <-time.After(grace):
		return false
	}
}

// Close ends the program's input, and kills the program if it does not take the hint. Every answer
// is in by then, so how it ends is no error.
func (p *process) Close() error {
	p.stdin.Close()
	p.endsSoon()
	p.kill()
	return nil
}

// lastWords quotes the last lines of an ended program's standard error, for the end of a message.
func (p *process) lastWords() string {
	const most = 3
	var lines []string
	for line := range strings.Lines(string(p.stderr.bytes)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return fmt.Sprintf("; its last words: %q", strings.Join(lines[max(len(lines)-most, 0):], " | "))
}

// A tail keeps the end of what is written to it, and passes all of it on.
type tail struct {
	bytes []byte
	echo  io.Writer
}

func (t *tail) Write(p []byte) (int, error) {
	const keep = 600
	t.bytes = append(t.bytes, p...)
	t.bytes = t.bytes[max(len(t.bytes)-keep, 0):]
	if t.echo != nil {
		_, _ = t.echo.Write(p) // a log that cannot be shown is no reason to stop the program
	}
	return len(p), nil
}
