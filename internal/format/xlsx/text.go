package xlsx

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/format/archive"
)

var errWiderRow = errors.New("a row is wider than those above it")

// sheetText is a sheet as CSV, in which every row has the same width and line N is row N.
type sheetText struct {
	rows    *rows
	width   int
	lines   int64 // written so far
	room    int64 // for more bytes: a small sheet can repeat a long shared text without end
	pending bytes.Buffer
}

func (b *workbook) openText(part string, width int) (*sheetText, error) {
	rows, err := b.openRows(part)
	return &sheetText{rows: rows, width: width, room: b.in.Allowance}, err
}

func (t *sheetText) input() format.Input { return format.Input{Name: t.rows.book.in.Name, Stream: t} }

func (t *sheetText) Read(p []byte) (int, error) {
	for t.pending.Len() < len(p) && t.rows.nextRow() {
		t.addRow()
	}
	if t.pending.Len() == 0 && t.rows.err != nil {
		return 0, t.rows.err
	}
	return t.pending.Read(p)
}

func (t *sheetText) addRow() {
	r := t.rows
	if r.width > t.width {
		r.err = errWiderRow
		return
	}
	text := appendRepeated(t.pending.AvailableBuffer(), '\n', int(r.number-t.lines-1))
	text = append(text, r.line...)
	text = append(appendRepeated(text, ',', t.width-r.width), '\n')
	if t.room -= int64(len(text)); t.room < 0 {
		r.err = archive.TooLarge(r.book.in.Name)
		return
	}
	t.pending.Write(text)
	t.lines = r.number
}

func appendRepeated(out []byte, c byte, count int) []byte {
	for range count {
		out = append(out, c)
	}
	return out
}

// A line break in a cell is written as other white space, so that a row stays one line. The
// rare cell that holds one of these three characters has verbatim before it.
const (
	forLF    = '\v'
	forCR    = '\f'
	verbatim = '\x1a'
)

var needsQuotes = [256]bool{',': true, '"': true, '\n': true, '\r': true, forLF: true, forCR: true, verbatim: true}

func appendField(out, text []byte) []byte {
	if !slices.ContainsFunc(text, func(c byte) bool { return needsQuotes[c] }) {
		return append(out, text...)
	}
	out = append(out, '"')
	for _, c := range text {
		switch c {
		case '"':
			out = append(out, '"', '"')
		case '\n':
			out = append(out, forLF)
		case '\r':
			out = append(out, forCR)
		case forLF, forCR, verbatim:
			out = append(out, verbatim, c)
		default:
			out = append(out, c)
		}
	}
	return append(out, '"')
}

// breakRestorer gives cells their line breaks back.
type breakRestorer struct {
	to         io.Writer
	isVerbatim bool // the next byte
	restored   []byte
}

func (b *breakRestorer) Write(p []byte) (int, error) {
	if _, err := b.to.Write(b.restore(p)); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (b *breakRestorer) restore(text []byte) []byte {
	b.restored = b.restored[:0]
	for _, c := range text {
		switch {
		case b.isVerbatim:
			b.isVerbatim = false
		case c == verbatim:
			b.isVerbatim = true
			continue
		case c == forLF:
			c = '\n'
		case c == forCR:
			c = '\r'
		}
		b.restored = append(b.restored, c)
	}
	return b.restored
}

// restoreNames gives the header its line breaks back.
func restoreNames(file *evidence.File) {
	file.Records.RenameFields(func(name string) string { return string(new(breakRestorer).restore([]byte(name))) })
}
