package main

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// printable spells out the characters by which a page could steer a terminal: control
// characters, line breaks and tabs among them, and those that reorder text.
func printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if steers(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// steers reports whether a character could steer a terminal.
func steers(r rune) bool {
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// clip shortens text to at most width characters.
func clip(text string, width int) string {
	if runes := []rune(text); len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return text
}

// complain prints an error. Lines that are indented continue the one before.
func complain(w io.Writer, err error) {
	for line := range strings.SplitSeq(strings.TrimSpace(err.Error()), "\n") {
		line = printable(strings.ReplaceAll(line, "\t", "  "))
		if strings.HasPrefix(line, " ") {
			fmt.Fprintln(w, line)
		} else if line != "" {
			fmt.Fprintln(w, "collyheal:", line)
		}
	}
}

func warn(w io.Writer, format string, args ...any) {
	complain(w, fmt.Errorf("warning: %w", fmt.Errorf(format, args...)))
}

// printTable prints rows in aligned columns. Cells may come straight from a page.
func printTable(w io.Writer, rows [][]string) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = printable(cell)
		}
		fmt.Fprintln(table, strings.TrimRight(strings.Join(cells, "\t"), "\t"))
	}
	return table.Flush()
}

// showProgress draws a bar if w is a terminal, and nothing otherwise. Finish wipes it.
func showProgress(w io.Writer, title string) (update func(done, total int), finish func()) {
	if f, ok := w.(*os.File); !ok || !term.IsTerminal(int(f.Fd())) {
		return func(int, int) {}, func() {}
	}
	bar := progressbar.NewOptions(1, progressbar.OptionSetWriter(w), progressbar.OptionSetDescription(title),
		progressbar.OptionSetRenderBlankState(true), progressbar.OptionThrottle(50*time.Millisecond))
	// A bar that cannot be drawn is no reason to stop the work.
	return func(done, total int) {
		bar.ChangeMax(max(total, 1))
		_ = bar.Set(done)
	}, func() { _ = bar.Clear() }
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
