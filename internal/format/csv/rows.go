package csv

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format/chunk"
)

// stateless is what a chunk must know of those before it.
type stateless = struct{}

// run reads the table's rows in chunks.
func (t *table) run(ctx context.Context, maxRows int64, size int, newScanner func() chunk.Scanner[stateless]) (chunk.Total[stateless], error) {
	return chunk.Run(ctx, t.text, chunk.Job[stateless]{
		NewScanner:       newScanner,
		Boundary:         t.boundary,
		SkippedLines:     t.skippedLines(),
		MaxRecords:       maxRows,
		Size:             cmp.Or(size, t.chunkSize()),
		LongRecordRemedy: longRecordRemedy,
	})
}

// chunkSize grows with the columns, each of which is merged after every chunk.
func (t *table) chunkSize() int {
	const perColumn = 1 << 10
	return min(max(len(t.keys)*perColumn, chunk.DefaultSize/2), 2*chunk.DefaultSize)
}

var longRecordRemedy = finding.Remedy{
	Advice:   "look for a quote that is never closed, or check delimiter and quote",
	Settings: []finding.Setting{finding.Delimiter, finding.Quote},
}

// rowSink takes the rows of a chunk.
type rowSink interface {
	// skim takes at most limit rows straight from the reader's data, as far as it can do so
	// faster than the reader, and returns how many it took.
	skim(limit int64) int64
	// take takes the reader's latest record, which has the table's width.
	take(start int, line int64)
	// leave notes a record that is left out.
	leave(role role, line int64)
}

// readRows hands the whole rows of a chunk to a sink.
func (t *table) readRows(c chunk.Chunk[stateless], r *reader, sink rowSink) (result chunk.Result[stateless], err error) {
	data := c.Data
	if !c.Last {
		data = wholeLines(data)
	}
	data, valid := validLines(data)
	r.reset(data, c.Last && valid, c.Line)
	for {
		result.Records += sink.skim(c.Limit - result.Records)
		start, quirks := r.pos, r.quirks
		line := r.lineAt(start)
		result.Bytes, result.Lines = start, line-c.Line
		role, fault := t.next(r)
		switch {
		case role.isPassedOver():
			sink.leave(role, line)
		case fault == incomplete && valid:
			r.quirks = quirks
			return result, nil
		case result.Records == c.Limit:
			r.quirks, result.Stopped = quirks, true
			return result, nil
		case fault == incomplete:
			return result, t.text.BadByte(r.lineAt(len(data)))
		case fault == noFault && t.doubtsQuotes && t.swallowsRows(data[start:r.pos], len(t.keys)):
			return result, t.orWithoutQuotes(LoneQuote(t.at(line), t.dialect.Quote))
		case role == otherFieldsRow:
			return result, stray(t.at(line), "the log goes on with other fields here").Advise("split the file at this line")
		case role == dataRow:
			sink.take(start, line)
			result.Records++
		default:
			if err := t.badRow(r, fault, start, line); err != nil {
				return result, err
			}
			sink.leave(role, line)
		}
	}
}

// role is what a record is to the table.
type role uint8

const (
	dataRow        role = iota
	misfitRow           // it has a fault, or another width
	otherFieldsRow      // a log's #Fields line that differs from the first
	emptyRow
	headerRow
	directiveRow
	matchingRow // by skip_matching
)

func (r role) isPassedOver() bool { return r >= emptyRow }

// next reads a record, as reader.next does, and says what it is.
func (t *table) next(r *reader) (role, fault) {
	if bytes.HasPrefix(r.data[r.pos:], []byte(byteOrderMark)) {
		r.pos += len(byteOrderMark)
		r.quirks |= innerMark
	} else if r.pos == len(r.data) {
		return misfitRow, incomplete
	}
	start := r.pos
	if t.log == evidence.DirectiveLog && bytes.HasPrefix(r.data[start:], []byte("#")) {
		return t.nextDirective(r), noFault
	}
	switch fault := r.next(); {
	case fault != noFault:
		return misfitRow, fault
	case r.blank(), r.width == 1 && len(t.keys) > 1 && len(r.fields[0].text) == 0:
		if lineEndLength(r.data[start:]) == 0 {
			r.quirks |= blankRow
		}
		r.pos = len(r.data) - len(bytes.TrimLeft(r.data[r.pos:], "\n")) // there may be millions
		return emptyRow, noFault
	case t.isHeader(r.fields):
		r.quirks |= repeatedHeader
		return headerRow, noFault
	case matches(t.matching, r.fields):
		return matchingRow, noFault
	case t.fits(r):
		return dataRow, noFault
	}
	return misfitRow, noFault
}

// isHeader reports whether a row has the table's names, in their order and in any letter case, and nothing else.
func (t *table) isHeader(row []field) bool {
	for i := range max(len(row), len(t.names)) {
		var cell, name []byte
		if i < len(row) {
			cell = bytes.TrimSpace(row[i].text)
		}
		if i < len(t.names) {
			name = bytes.TrimSpace(t.names[i].text)
		}
		if !bytes.EqualFold(cell, name) {
			return false
		}
	}
	return len(t.names) > 0
}

// hasEveryName reports whether a row's looseTexts have the table's names, in some order or spelling.
func (t *table) hasEveryName(texts map[string]bool) bool {
	return len(t.names) > 1 && !slices.ContainsFunc(t.names, func(name field) bool { return !texts[evidence.Loose(string(name.text))] })
}

func looseTexts(row []field) map[string]bool {
	texts := make(map[string]bool, len(row))
	for _, cell := range row {
		texts[evidence.Loose(string(cell.text))] = true
	}
	return texts
}

// isOtherHeader is hasEveryName, but quick for a row of data, which seldom starts with a name.
func (t *table) isOtherHeader(row []field) bool {
	first := firstFilled(row)
	return first >= 0 && t.gate.startsWithName(t.gate.firstText(row[first].text)) && t.hasEveryName(looseTexts(row))
}

// fits reports whether the latest record has the table's width, and no value beyond the header.
// It gives the record that width if the options say so.
func (t *table) fits(r *reader) bool {
	if r.width != len(t.keys) && t.mayResize(r) {
		for len(r.fields) < len(t.keys) {
			r.fields = append(r.fields, field{})
		}
		r.fields, r.width = r.fields[:len(t.keys)], len(t.keys)
		r.quirks |= paddedRow
	}
	if r.width != len(t.keys) {
		return false
	}
	for _, f := range r.fields[t.usable:] {
		if !isBlank(f.text) {
			return false
		}
	}
	return true
}

// mayResize reports whether the latest record may gain or lose empty fields. Without the setting it
// may only lack the trailing separator of other rows, which it shows by a value under the last name.
func (t *table) mayResize(r *reader) bool {
	filled := reach(r.fields, r.width)
	if t.pads {
		return filled <= len(t.keys)
	}
	named := reach(t.names, len(t.names))
	return named > 1 && filled == named && r.width == named && named < len(t.keys)
}

// boundary guesses that a row starts at the first line from which a few rows fit the table.
func (t *table) boundary(window []byte, _ stateless) int {
	const proof = 3
	window = wholeLines(window)
	r := reader{syntax: t.syntax}
	// The budget keeps the work linear where every line opens a long quotation.
	for start, budget := 0, 4*len(window); budget > 0; budget -= r.pos {
		length := bytes.IndexByte(window[start:], '\n')
		if length < 0 {
			break
		}
		start += length + 1
		r.reset(window[start:], false, 0)
		if t.rowsFollow(&r, proof) {
			return start
		}
	}
	return -1
}

// rowsFollow reports whether the next rows fit, as far as the reader's data goes.
func (t *table) rowsFollow(r *reader, rows int) bool {
	for i := range rows {
		if r.pos == len(r.data) {
			return i > 0
		}
		switch role, fault := t.next(r); {
		case fault == incomplete:
			r.pos = len(r.data)
			return i > 0
		case role == misfitRow:
			return false
		}
	}
	return true
}
