package csv

import (
	"bytes"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/evidence"
)

// This file finds a subtotal wherever its label is, at no cost to each row. A subtotal stands out
// in the evidence, which knows the line: it has a column's longest number, first blank or first word.

// OddLines returns in order the lines from one on that stand out in some column.
func OddLines(records *evidence.Node, from int64) (lines []int64) {
	for _, column := range records.Fields {
		blank, word := column.First(evidence.Nulls), column.First(evidence.Texts)
		for _, line := range [...]int64{blank.Line, word.Line, column.IntegerDigits.At.Line, column.Point.Whole.At.Line, column.Comma.Whole.At.Line} {
			if line >= from {
				lines = append(lines, line)
			}
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// EndsInTotalsLabel reports whether a cell is the likes of "Subtotal" or "East Total", but not "Total Wine".
func EndsInTotalsLabel(cell string) bool {
	cell = strings.TrimSpace(cell)
	lastWord := cell[strings.LastIndexByte(cell, ' ')+1:]
	return labelOf([]byte(cell)) != noLabel && labelOf([]byte(lastWord)) == wholeLabel
}

// hasOddLabel reports whether a row of a chunk stands out from those so far, and has a label of totals.
func (t *table) hasOddLabel(rows []byte, line int64, records *evidence.Node) bool {
	if line == t.skippedLines()+1 { // hasStrays has judged the first rows
		if len(rows) <= len(t.firstRows) {
			return false
		}
		rows, line = rows[len(t.firstRows):], line+int64(bytes.Count(t.firstRows, lineEndOf(rows)))
	}
	r := reader{syntax: t.syntax}
	for _, odd := range OddLines(records, line) {
		rows, line = skipLines(rows, int(odd-line)), odd
		r.reset(rows, true, line)
		if r.next() == noFault && t.hasNewLabel(r.fields) {
			return true
		}
	}
	return false
}

// hasNewLabel is strict, since an audit is slow. A label that the first rows have is a name or a class.
func (t *table) hasNewLabel(row []field) bool {
	hasBlank := slices.ContainsFunc(row, func(cell field) bool { return isBlank(cell.text) })
	return slices.ContainsFunc(row, func(cell field) bool {
		isLabel := labelOf(cell.text) != noLabel && (hasBlank || EndsInTotalsLabel(string(cell.text)))
		return isLabel && !bytes.Contains(t.firstRows, cell.text)
	})
}

func lineEndOf(rows []byte) []byte {
	if bytes.IndexByte(rows, '\n') < 0 {
		return []byte{'\r'}
	}
	return []byte{'\n'}
}

// skipLines counts whole blocks as far as it can, which is much faster than finding each line.
func skipLines(rows []byte, lines int) []byte {
	const block = 1 << 10
	end := lineEndOf(rows)
	for len(rows) > block {
		inBlock := bytes.Count(rows[:block], end)
		if inBlock >= lines {
			break
		}
		rows, lines = rows[block:], lines-inBlock
	}
	for range lines {
		_, rows, _ = bytes.Cut(rows, end)
	}
	return rows
}
