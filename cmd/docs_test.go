//go:build unix

package cmd

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/golfgym/golfgym/models"
)

var runDocs = flag.Bool("docs", false, "run the commands of the docs and of the help, with small budgets")

// shrinkVariable in the environment makes the program shrink its budgets.
const shrinkVariable = "GOLFGYM_TEST_SHRINK"

var (
	// commandLine matches a line of a code block that starts or pipes into the program, with its
	// continuations and a quoted input of several lines.
	commandLine = regexp.MustCompile(`(?m)^ +(?:\$ )?((?:echo '[^']*' \| )?golfgym [a-z-](?:.*\\\n)*.*)$`)
	fencedBlock = regexp.MustCompile("(?ms)^```.*?^```")
	// inlineCommand matches a command with flags in prose or a table.
	inlineCommand = regexp.MustCompile("`(golfgym [a-z]+ [^`]*--[^`]*)`")
	placeholder   = regexp.MustCompile(`\b(FILE|DIR|ALGORITHM|AGENT|N)\b`)
	modelPath     = regexp.MustCompile(`[\w/{}.,-]*\.safetensors`)
	rangeEnd      = regexp.MustCompile(`\b(1)-\d+(@\w+)?$|\.\.[\d-]+$`)
)

func commandsOf(text string) (lines []string) {
	text = fencedBlock.ReplaceAllStringFunc(text, func(block string) string { return strings.ReplaceAll(block, "\n", "\n ") })
	for _, match := range slices.Concat(commandLine.FindAllStringSubmatch(text, -1), inlineCommand.FindAllStringSubmatch(text, -1)) {
		if line := strings.TrimSuffix(match[1], " &"); !placeholder.MatchString(line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// shrink cuts a command line's work to a second or so. The server gets a free port on loopback, and
// ends by itself.
func shrink(args []string) []string {
	for i := 1; i < len(args); i++ {
		switch args[i-1] {
		case "--deals":
			args[i] = rangeEnd.ReplaceAllString(args[i], "$1$2")
		case "--time", "--steps":
			args[i-1], args[i] = "--steps", "500"
		case "--count":
			args[i] = "1"
		case "--orders":
			args[i] = "2"
		}
	}
	lacks := func(flag string) bool { return !slices.Contains(args, flag) }
	switch command := args[1]; {
	case command == "serve":
		time.AfterFunc(time.Second, func() { os.Exit(0) })
		return append(args, "--addr", "127.0.0.1:0")
	case command == "train" && lacks("--help"):
		return append(args, "--steps", "500", "--evals", "1", "--eval-deals", "2")
	case (command == "compare" || command == "dataset") && lacks("--deals") && lacks("--resume"):
		return append(args, "--deals", "1")
	}
	return args
}

// A reader follows a page from top to bottom in an empty folder, with a board and models of their own.
type reader struct{ dir, bin string }

func (r reader) shell(t *testing.T, line string) string {
	t.Helper()
	shell := exec.CommandContext(t.Context(), "bash", "-o", "pipefail", "-ec", line)
	shell.Dir, shell.Env = r.dir, append(os.Environ(), "PATH="+r.bin+":"+os.Getenv("PATH"), shrinkVariable+"=1")
	text, err := shell.CombinedOutput()
	if err != nil {
		t.Errorf("%s: %v\n%s", line, err, text)
	}
	return string(text)
}

func (r reader) follow(t *testing.T, root string, lines []string) {
	r.dir = t.TempDir()
	if err := os.Symlink(filepath.Join(root, "examples"), filepath.Join(r.dir, "examples")); err != nil {
		t.Fatal(err)
	}
	r.shell(t, "golfgym deal --deals pysol:3 >board.txt")
	model, err := models.Load(filepath.Join(root, "models/shipped/weights/standard-policy.safetensors"))
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range lines {
		for _, path := range modelPath.FindAllString(line, -1) {
			missing := r.shell(t, `for file in `+path+`; do [ -e $file ] || { mkdir -p $(dirname $file) && echo $file; }; done`)
			for file := range strings.FieldsSeq(missing) {
				model.Weights[0] += 0.01 // two training seeds must differ
				data, err := model.Encode()
				if err := errors.Join(err, os.WriteFile(filepath.Join(r.dir, file), data, 0o600)); err != nil {
					t.Fatal(err)
				}
			}
		}
		r.shell(t, line)
	}
	t.Logf("%d commands", len(lines))
}

func TestDocumentedCommandsRun(t *testing.T) {
	if !*runDocs {
		t.Skip("needs -docs")
	}
	root, _ := filepath.Abs("..")
	self, _ := os.Executable()
	r := reader{bin: t.TempDir()}
	if err := os.Symlink(self, filepath.Join(r.bin, "golfgym")); err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	for _, pattern := range []string{"README.md", "docs/*.md", "docs/guides/*.md"} {
		pages, _ := filepath.Glob(filepath.Join(root, pattern))
		for _, page := range pages {
			texts[filepath.Base(page)] = string(remains(t, page))
		}
	}
	for _, cmd := range allCommands() {
		texts[cmd.CommandPath()] = cmd.Example
	}
	for name, text := range texts {
		// Completion scripts are for other shells than the one at hand.
		lines := slices.DeleteFunc(commandsOf(text), func(line string) bool { return strings.HasPrefix(line, "golfgym completion") })
		if len(lines) > 0 {
			t.Run(name, func(t *testing.T) { r.follow(t, root, lines) })
		}
	}
}
