package hint

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/notation"
)

// Answer appends the JSON hint for a JSON request.
func (a *Advisor) Answer(ctx context.Context, dst, request []byte) ([]byte, error) {
	r, err := a.ParseRequest(request)
	if err != nil {
		return dst, err
	}
	h, err := a.Hint(ctx, &r)
	if err != nil {
		return dst, err
	}
	return h.AppendJSON(dst), nil
}

// Stream answers each line of in with one line, written at once: a hint or, for a bad line, an
// error object. It ends with the input, or with an error that the input did not cause.
func (a *Advisor) Stream(ctx context.Context, in io.Reader, out io.Writer) error {
	lines := bufio.NewReaderSize(in, notation.MaxBytes+len("\r\n"))
	var answer []byte
	for ctx.Err() == nil {
		line, readErr := lines.ReadSlice('\n')
		if len(line) > 0 {
			var err error
			line = bytes.TrimPrefix(bytes.TrimSuffix(line, []byte("\n")), []byte("\ufeff"))
			if errors.Is(readErr, bufio.ErrBufferFull) {
				err = notation.ErrTooLarge
			} else {
				answer, err = a.Answer(ctx, answer[:0], line)
			}
			if errors.Is(err, golf.ErrBadInput) {
				answer = AppendError(answer[:0], err)
			} else if err != nil {
				return err
			}
			answer = append(answer, '\n')
			if _, err := out.Write(answer); err != nil {
				return err
			}
		}
		for errors.Is(readErr, bufio.ErrBufferFull) {
			_, readErr = lines.ReadSlice('\n')
		}
		if errors.Is(readErr, io.EOF) {
			return nil
		} else if readErr != nil {
			return readErr
		}
	}
	return ctx.Err()
}
