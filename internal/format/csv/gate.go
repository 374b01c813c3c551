package csv

import (
	"bytes"

	"terraform-provider-inferred/internal/evidence"
)

// gate picks out, by their first bytes, the few rows that may be blank or strays.
type gate struct {
	filler     [256]bool // what may come before a row's first text
	passes     [256]bool // what starts only rows of data
	name       []byte    // how the header's first text starts
	directives bool
}

func newGate(s syntax, header []byte) (g gate) {
	for _, c := range append([]byte(s.delimiter), ' ', '\t', endOfFileMark, s.quote) {
		g.filler[c] = true
	}
	g.directives = s.log == evidence.DirectiveLog
	header = g.firstText(header)
	end := 0
	for end < len(header) && !g.filler[header[end]] && !isLineEnd(header[end]) {
		end++
	}
	g.name = header[:end]
	for _, c := range []byte("0123456789") {
		g.passes[c] = !g.filler[c] && (end == 0 || c != g.name[0])
	}
	return g
}

func (g *gate) firstText(row []byte) []byte {
	for len(row) > 0 && g.filler[row[0]] {
		row = row[1:]
	}
	return row
}

// stops is small enough to be inlined, and passes most rows by their first byte.
func (g *gate) stops(row []byte) bool {
	return len(row) == 0 || !g.passes[row[0]] && g.looksCloser(row)
}

func (g *gate) looksCloser(row []byte) bool {
	if row = g.firstText(row); len(row) == 0 || isLineEnd(row[0]) || row[0] == '#' && g.directives {
		return true
	}
	return len(row) >= 3 && strayStarts[startHash(row)] || len(g.name) > 0 && row[0] == g.name[0] && bytes.HasPrefix(row, g.name)
}

// startHash covers three bytes in any letter case. It keeps digits apart from letters, so
// that no row which starts with a number is stopped.
func startHash(text []byte) uint16 {
	return uint16(text[0]|lowerCase)<<8 | (uint16(text[1]&31)*37+uint16(text[2]&31))&255
}

var strayStarts = func() (starts [1 << 16]bool) {
	for _, label := range totalsLabels {
		starts[startHash([]byte(label))] = true
	}
	starts[startHash([]byte(byteOrderMark))] = true
	return starts
}()
