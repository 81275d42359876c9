// Package console evaluates Bicep expressions as they are typed or piped in.
package console

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/host/source"
)

const help = `Enter an expression to see its value, or declare a var, func, type or import. Declaring a name again replaces it.
Up and Down go through the history. Commands: help, clear, exit (or Ctrl+D).`

// Run reads entries until the input ends. A mistake is printed, and ends nothing.
func Run(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) error {
	path, err := filepath.Abs(".console.bicep")
	if err != nil {
		return err
	}
	s, next := session{path: path, config: driver.ConfigPath(ctx)}, piped(stdin)
	keyboard, isFile := stdin.(*os.File)
	interactive := isFile && cli.IsTerminal(keyboard) && cli.IsTerminal(stdout)
	if interactive {
		next = typed(keyboard, stdout)
		fmt.Fprintln(stdout, help)
	}
	for ctx.Err() == nil {
		entry, err := readEntry(next)
		if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("cannot read the input: %w", err)
		}
		switch {
		case err != nil && entry == "", entry == "exit":
			return nil
		case entry == "help":
			fmt.Fprintln(stdout, help)
		case entry == "clear":
			if interactive {
				fmt.Fprint(stdout, "\x1b[2J\x1b[H")
			}
		case entry != "":
			if value, mistake := s.enter(ctx, entry); mistake != nil {
				fmt.Fprintln(stderr, cli.Paint(cli.UseColor(stderr), "1;31", "Error"), cli.Lines(mistake.Error()))
			} else if value != "" {
				if _, err := fmt.Fprintln(stdout, cli.Lines(value)); err != nil {
					return err
				}
			}
		}
	}
	return ctx.Err()
}

// lineReader returns the next line without its end, or io.EOF.
type lineReader func(prompt string) (string, error)

func piped(in io.Reader) lineReader {
	lines := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, source.MaxSize)
	return func(string) (string, error) {
		if lines.Scan() {
			return lines.Text(), nil
		}
		if err := lines.Err(); err != nil {
			return "", err
		}
		return "", io.EOF
	}
}

// typed has the terminal raw only while a line is edited, so that Ctrl+C still stops a long evaluation.
func typed(keyboard *os.File, screen io.Writer) lineReader {
	editor, fd := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{keyboard, screen}, ""), int(keyboard.Fd())
	return func(prompt string) (string, error) {
		before, err := term.MakeRaw(fd)
		if err != nil {
			return "", err
		}
		defer func() { _ = term.Restore(fd, before) }() // it fails only if the terminal is gone
		if width, height, err := term.GetSize(fd); err == nil && width > 0 {
			_ = editor.SetSize(width, height) // ReadLine meets the same failure to write
		}
		editor.SetPrompt(prompt)
		return editor.ReadLine()
	}
}

// readEntry reads lines until they make a whole. With an error, it returns what it has.
func readEntry(next lineReader) (string, error) {
	var text strings.Builder
	var state nesting
	for prompt := "> "; ; prompt = ". " {
		line, err := next(prompt)
		if err == nil {
			if state.read(line); state.hasCode {
				text.WriteString(line + "\n")
			}
		}
		if err != nil || !state.continues() {
			return strings.TrimSpace(text.String()), err
		}
	}
}
