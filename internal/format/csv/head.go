package csv

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
)

// Sizes of the head that is sampled. It outgrows the second only to hold one whole row.
const (
	usualHead = 32 << 10
	longHead  = 4 << 20
)

// locateIn locates the table in a head of the text that is long enough to show its first rows.
// The sample of a text that holds nothing has no rows.
func locateIn(text *format.Text, opts format.Options, locate locator) (location, error) {
	mayHaveHeader := opts.Header == nil || *opts.Header
	for size := usualHead; ; size = min(size*12, evidence.MaxRecordBytes+1) {
		h, err := readHead(text, size, opts)
		if err != nil {
			return location{}, err
		}
		if size == usualHead && !h.whole && !h.hasTwoLines() {
			continue // a wide header alone settles nothing
		}
		found := locate(h)
		switch {
		case found.settled, found.voters >= glanceRows, len(found.rows) > 0 && (h.whole || size >= longHead):
			return found, nil
		case h.whole && opts.SkipLines != nil && len(bytes.TrimSpace(h.data[:h.start])) > 0:
			return found, text.Errorf(0, "nothing is left after skip_lines = %d", *opts.SkipLines).Advise("lower it", finding.SkipLines)
		case h.whole:
			return found, nil
		}
		line := int64(countLines(h.data[:h.start]) + 1)
		if size >= longHead && mayHaveHeader {
			return found, text.Errorf(line, "the first row does not end within %d MB, and a field's name can have at most %d KB", longHead>>20, evidence.MaxNameBytes>>10).
				Advise("look for a quote that is never closed, or set header = false if this row is data", finding.Header)
		}
		if size > evidence.MaxRecordBytes {
			tooLong := text.Errorf(line, "no row ends within %d MB, the most that Snowflake loads", evidence.MaxRecordBytes>>20)
			tooLong.Remedy = longRecordRemedy
			return found, tooLong
		}
	}
}

// head is the first lines of a text.
type head struct {
	file  string
	data  []byte
	whole bool   // nothing follows
	start int    // past skip_lines and any sep= line
	hint  string // the delimiter that a sep= line gives
}

func (h head) at(line int64) finding.Position { return finding.Position{File: h.file, Line: line} }

func (h head) hasTwoLines() bool {
	_, rest := cutLine(h.data)
	return len(rest) > 0
}

func readHead(text *format.Text, size int, opts format.Options) (head, error) {
	data, err := text.Peek(size)
	h := head{file: text.Name(), data: data, whole: errors.Is(err, io.EOF)}
	if err := checkIsText(h, opts); err != nil {
		return h, err
	}
	if !h.whole {
		h.data = wholeLines(data)
	}
	if err != nil && !h.whole {
		return h, text.ReadFailure(int64(countLines(data[:lineStart(data, len(data))])+1), err)
	}
	rest := h.data
	if hint, after, ok := cutHint(rest); ok {
		h.hint, rest = hint, after
	}
	if opts.SkipLines != nil && *opts.SkipLines > 0 {
		rest = h.data
		for i := 0; i < *opts.SkipLines && len(rest) > 0; i++ {
			_, rest = cutLine(rest)
		}
	}
	h.start = len(h.data) - len(rest)
	return h, nil
}

// cutHint splits off the line by which a file tells Excel its delimiter.
func cutHint(data []byte) (delimiter string, rest []byte, ok bool) {
	const prefix = "sep="
	line := bytes.TrimPrefix(data, []byte{'"'})
	if len(line) <= len(prefix) || !bytes.EqualFold(line[:len(prefix)], []byte(prefix)) {
		return "", nil, false
	}
	line, rest = cutLine(line[len(prefix):])
	if len(line) == 0 || line[0] >= utf8.RuneSelf || line[0] == '"' {
		return "", nil, false
	}
	delimiter = string(line[:1])
	return delimiter, rest, len(bytes.Trim(line, delimiter+`" `)) == 0 // Excel pads it like any row
}

// checkIsText refuses what cannot be delimited text.
func checkIsText(h head, opts format.Options) error {
	data := h.data[:min(len(h.data), 512)]
	delimiters := opts.Delimiter
	if opts.Expected != nil {
		delimiters += opts.Expected.Delimiter
	}
	controls := 0
	for _, c := range data {
		if c < ' ' && !unicode.IsSpace(rune(c)) && c != endOfFileMark && strings.IndexByte(delimiters, c) < 0 {
			controls++
		}
	}
	switch {
	case bytes.Contains(data, []byte("\x1b[")):
		return finding.New(finding.Malformed, h.at(0), "this text holds a terminal's colour codes").Advise("save it again without them")
	case controls > 1 && controls > len(data)/50:
		return finding.New(finding.Malformed, h.at(0), "this is binary data, not delimited text").Advise(
			`if it is UTF-16 set encoding = "utf-16le", if a control character separates its fields set delimiter, and otherwise leave it out of files`,
			finding.Encoding, finding.Delimiter, finding.Files)
	}
	return nil
}
