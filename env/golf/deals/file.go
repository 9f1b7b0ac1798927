package deals

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/notation"
	"github.com/golfgym/golfgym/internal/bad"
	"github.com/golfgym/golfgym/internal/packed"
)

var errUnknown = errors.New("unknown deals")

// A file is the boards of one board file, or of the files of a folder or a pattern.
type file struct {
	spec   string
	size   golf.Size
	boards []golf.Board
	names  []string
}

// readFiles reads the boards of an item, and settles o.Rules against those that they name.
func (o *Options) readFiles(spec string, files pickedFiles) (part, error) {
	paths, err := listFiles(spec)
	if err != nil {
		return nil, err
	}
	f := &file{spec: spec}
	for _, path := range paths {
		entries, err := files.read(path)
		if errors.Is(err, fs.ErrNotExist) || err != nil && strings.ContainsFunc(path, unicode.IsControl) {
			return nil, bad.Input("%w %q, and no such file: %s", errUnknown, path, forms)
		} else if err != nil {
			return nil, err
		}
		for i, e := range entries {
			name := path
			if len(entries) > 1 {
				name += "#" + strconv.Itoa(i+1)
			}
			if err := e.Settle(o.Rules); err != nil {
				return nil, bad.Input("%s: %w", name, err)
			}
			if e.HasRules {
				o.Rules = new(e.Board.Rules)
			}
			if e.Board.Unordered && !o.Unordered {
				return nil, bad.Input("%s: %w, which this needs: list the stock's cards in drawing order", name, bad.ErrUnordered)
			}
			f.boards, f.names = append(f.boards, e.Board), append(f.names, name)
		}
	}
	return f, nil
}

// listFiles returns the files of a folder or a pattern in order of name, without hidden ones. Any
// other path is returned as it is.
func listFiles(spec string) (paths []string, err error) {
	switch info, missing := os.Stat(spec); {
	case missing == nil && info.IsDir():
		var entries []fs.DirEntry
		entries, err = os.ReadDir(spec)
		for _, entry := range entries {
			paths = append(paths, filepath.Join(spec, entry.Name()))
		}
	case missing != nil && strings.ContainsAny(spec, "*?[") && !exists(spec[:max(0, strings.LastIndex(spec, "#"))]):
		paths, err = filepath.Glob(spec)
	default:
		return []string{spec}, nil
	}
	if err != nil {
		return nil, bad.Input("deals %q: %w", spec, err)
	}
	paths = slices.DeleteFunc(paths, func(path string) bool {
		info, err := os.Stat(path)
		return strings.HasPrefix(filepath.Base(path), ".") || err == nil && !info.Mode().IsRegular()
	})
	if len(paths) == 0 {
		return nil, bad.Input("the set of deals is empty: %q has no files", spec)
	}
	return paths, nil
}

// pickedFiles has the boards of each file that an item FILE#N has named, since a list may pick many.
type pickedFiles map[string][]notation.Entry

// read returns all boards of a file or, given FILE#N, the one that has that name.
func (files pickedFiles) read(path string) ([]notation.Entry, error) {
	entries, err := notation.ReadFile(path)
	mark := strings.LastIndex(path, "#")
	n, numberErr := strconv.Atoi(path[mark+1:])
	if !errors.Is(err, fs.ErrNotExist) || mark < 1 || numberErr != nil {
		return entries, err
	}
	if entries = files[path[:mark]]; entries == nil {
		if entries, err = notation.ReadFile(path[:mark]); err != nil {
			return nil, err
		}
		files[path[:mark]] = entries
	}
	if n < 1 || n > len(entries) {
		return nil, bad.Input("no board %q: the file's boards run from 1 to %d", path, len(entries))
	}
	return []notation.Entry{entries[n-1]}, nil
}

func (f *file) String() string      { return f.spec + f.size.Suffix() }
func (f *file) len() int64          { return int64(len(f.boards)) }
func (f *file) name(i int64) string { return f.names[i] }

// shorten deals each board again, which must be a whole deal.
func (f *file) shorten(size golf.Size) error {
	if f.size = size; size == (golf.Size{}) {
		return nil
	}
	for i, b := range f.boards {
		var cards []golf.Card
		for k := range golf.TableauCards {
			if column := b.Columns[k%golf.Columns]; k/golf.Columns < len(column) {
				cards = append(cards, column[k/golf.Columns])
			}
		}
		if b.Waste != 0 {
			cards = append(cards, b.Waste)
		}
		if cards = append(cards, b.Stock...); len(cards) != len(golf.Deck{}) || b.Unordered {
			return bad.Input("%s: %s needs a whole deal, with all %d cards and the stock's order", f.names[i], size.Suffix(), len(golf.Deck{}))
		}
		// A board keeps its own start, with or without a waste card, whatever the rules.
		start := golf.Standard
		if b.Waste == 0 {
			start |= golf.NoStarter
		}
		f.boards[i], f.names[i] = size.Board(golf.Deck(cards), start), f.names[i]+size.Suffix()
	}
	return nil
}

// key depends on the visible ranks alone: not on the file's name or form, nor on the stock's order.
func (f *file) key(i int64) uint64 {
	v := f.view(i, golf.Standard)
	low, high := packed.Of(&v).StockCounts()
	key := golf.NewRand("key:board").Split(uint64(v.Waste())).Split(low).Split(high)
	for depth := range golf.ColumnCards {
		key = key.Split(packed.Of(&v).Rows[depth])
	}
	return uint64(key)
}

func (f *file) board(i int64, rules golf.Rules) golf.Board {
	b := f.boards[i]
	b.Rules = rules
	return b
}

func (f *file) view(i int64, rules golf.Rules) golf.View {
	b := f.board(i, rules)
	v, _ := b.View() // checked when the file was read
	return v
}

func (f *file) position(i int64, rules golf.Rules) golf.Position {
	b := f.board(i, rules)
	p, err := b.Position()
	if err != nil {
		panic("deals: Position of " + f.name(i) + ": " + err.Error())
	}
	return p
}
