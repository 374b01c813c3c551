package csv

import (
	"bytes"
	"math"
	"slices"

	"terraform-provider-inferred/internal/evidence"
)

// gate picks out, by their first bytes, the few rows that may be blank or strays.
type gate struct {
	filler     [256]bool // what may come before a row's first text
	endsName   [256]bool
	passes     [256]bool // what starts only rows of data
	directives bool

	// A header that comes again, in any order, starts with one of names. They are filed by
	// their first letter, as is a bit for the second.
	names         [letters][][]byte
	secondLetters [letters]uint32
}

// letters is a modulus that ignores letter case.
const letters = 32

func newGate(s syntax, names []field) (g gate) {
	for _, c := range append([]byte(s.delimiter), ' ', '\t', endOfFileMark, s.quote) {
		g.filler[c] = true
	}
	for _, c := range []byte{s.delimiter[0], s.quote, s.escape, '\t', '\r', '\n'} {
		g.endsName[c] = true
	}
	for _, c := range []byte("0123456789") {
		g.passes[c] = !g.filler[c]
	}
	g.directives = s.log == evidence.DirectiveLog
	for _, name := range names {
		g.watch(g.firstText(name.text))
	}
	return g
}

// watch keeps as much of a name as a file has without quoting.
func (g *gate) watch(name []byte) {
	if end := slices.IndexFunc(name, func(c byte) bool { return g.endsName[c] }); end >= 0 {
		name = name[:end]
	}
	if name = bytes.TrimRight(name, " "); len(name) == 0 {
		return
	}
	first, second := name[0]%letters, uint32(math.MaxUint32)
	if len(name) > 1 {
		second = 1 << (name[1] % letters)
	}
	g.names[first] = append(g.names[first], name)
	g.secondLetters[first] |= second
	g.passes[name[0]] = false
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
	if len(row) < 3 || strayStarts[startHash(row)] {
		return true
	}
	return g.secondLetters[row[0]%letters]&(1<<(row[1]%letters)) != 0 && g.startsWithName(row)
}

// startsWithName is given a row from its first text on.
func (g *gate) startsWithName(row []byte) bool {
	if len(row) == 0 {
		return false
	}
	for _, name := range g.names[row[0]%letters] {
		if len(row) < len(name) || !bytes.EqualFold(row[:len(name)], name) {
			continue
		}
		rest := row[len(name):]
		if unpadded := bytes.TrimLeft(rest, " "); len(unpadded) == 0 || g.endsName[unpadded[0]] || g.endsName[rest[0]] {
			return true
		}
	}
	return false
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
