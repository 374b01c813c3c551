package json

import (
	"errors"
	"sync"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/format/chunk"
)

// scanner reads chunks into evidence of its own, and commits that to its reading.
//
// Its methods take the index of what they read, and return the index after it. On a fault
// they set err and return failed, which lies outside every chunk.
type scanner struct {
	*reading
	data []byte
	last bool // the file ends with data
	line int64
	err  error

	record    int64 // the number of the current record, from 1
	depth     int
	hasNullIf bool
	unescaped []byte        // holds the latest string that had escapes
	quoted    []byte        // holds the latest record whose numbers were put in quotes
	bare      []byte        // holds the latest record whose wrappers were removed
	instant   []byte        // holds the latest $date that was a count
	trial     evidence.Node // takes the numbers that are only checked
	checker   *scanner      // tries each line first, under SkipMalformed

	// What Commit hands over.
	tree
	entryKeys      evidence.Node
	chunkPathless  int64
	chunkUnwrapped bool
	chunkSkipped   skipped
	rewritten      []byte
}

const failed = -1

// spareScanners have read a file of one chunk, and lend their paths to the next.
var spareScanners = sync.Pool{New: func() any { return &scanner{} }}

func newScanner(r *reading) *scanner {
	s := spareScanners.Get().(*scanner)
	*s = scanner{reading: r, hasNullIf: len(r.opts.NullIf) > 0, tree: s.tree}
	s.clear()
	return s
}

// Scan implements chunk.Scanner.
func (s *scanner) Scan(c chunk.Chunk[place]) (chunk.Result[place], error) {
	s.data, s.last, s.line, s.record = c.Data, c.Last, c.Line, c.Record
	f := frame{scanner: s, place: c.State, recordsBefore: c.Record, room: c.Limit}
	f.lineEnd.at = -1
	result := chunk.Result[place]{}
	for i := 0; i != failed; i = f.step(i) {
		i = s.space(i)
		result.Bytes, result.Lines, result.Records, result.State = i, s.line-c.Line, s.record-c.Record, f.place
		if i == len(s.data) {
			return result, f.checkEnd()
		}
	}
	switch {
	case errors.Is(s.err, errLimit):
		result.Stopped = true
	case errors.Is(s.err, errCut) && !s.last:
		result.Spoiled = s.record-c.Record > result.Records
	case errors.Is(s.err, errCut):
		return result, s.cutOff(c.Line + result.Lines)
	default:
		return result, s.err
	}
	return result, nil
}

// Commit implements chunk.Scanner.
func (s *scanner) Commit(lineOffset int64) error {
	if s.chunkPathless > 0 && s.pathless == 0 {
		s.pathless = s.chunkPathless + lineOffset
	}
	s.hasWrappers = s.hasWrappers || s.chunkUnwrapped
	s.skipped.add(s.chunkSkipped, lineOffset)
	s.chunkSkipped = skipped{}
	isWholeFile := s.records == nil && s.last
	if isWholeFile {
		s.handOverEvidence()
	} else {
		s.mergeEvidence(lineOffset)
	}
	if isWholeFile && s.err == nil { // an error may yet name a path
		defer spareScanners.Put(s)
	}
	bound(s.records)
	if fields := s.records.Fields; len(fields) > evidence.MaxColumns {
		return s.tooManyColumns(fields[evidence.MaxColumns].First(^evidence.Forms(0)).Line)
	}
	if len(s.rewritten) == 0 {
		return nil
	}
	_, err := s.output.Write(s.rewritten)
	s.rewritten = s.rewritten[:0]
	return err
}

func (s *scanner) handOverEvidence() {
	s.records = s.root.node
	if s.layout.keyed {
		s.keys = new(s.entryKeys)
	}
}

func (s *scanner) mergeEvidence(lineOffset int64) {
	if s.records == nil {
		s.records, s.keys = &evidence.Node{}, &evidence.Node{}
	}
	s.records.Merge(s.root.node, lineOffset)
	s.keys.Merge(&s.entryKeys, lineOffset)
	s.reset()
	s.entryKeys.Reset()
}

// writeRecord adds a record to the rewritten text. key is nil unless the records are keyed.
func (s *scanner) writeRecord(key []byte, start, end int) {
	out, value := s.rewritten, s.edited(start, end)
	if key != nil {
		out = append(out, `{"`+evidence.KeyMember+`":`...)
		out = append(out, key...)
		out = append(out, `,"`+evidence.ValueMember+`":`...)
	}
	// No string holds a line end, so dropping one and the indent after it changes no value.
	for len(value) > 0 {
		end := lineEnd(value)
		out = append(out, value[:end]...)
		value = value[skipSpace(value, end):]
	}
	if key != nil {
		out = append(out, '}')
	}
	out = append(out, '\n')
	s.rewritten = out
}

// edited returns a record without its wrappers and the fields that are left out, and with the numbers for text columns in quotes.
func (s *scanner) edited(start, end int) []byte {
	record := s.data[start:end]
	if s.chunkUnwrapped {
		s.bare = s.appendUnwrapped(s.bare[:0], start, end)
		record = s.bare
	}
	whole := s.data
	s.data = record
	if s.kept != nil {
		s.quoted, _ = s.keepOnly(s.quoted[:0], s.kept, s.asText, 0)
		record = s.quoted
	} else if s.asText != nil {
		s.quoted, _ = s.quoteNumbers(s.quoted[:0], s.asText, 0)
		record = s.quoted
	}
	s.data = whole
	return record
}

func lineEnd(text []byte) int {
	for i, c := range text {
		if c == '\n' || c == '\r' {
			return i
		}
	}
	return len(text)
}
