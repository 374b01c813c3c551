package csv

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/format"
)

// This file reads a log whose #Fields line changes, as it does once a server is set to log
// other fields. Such a log is read as if it had had all of its fields throughout.

// scanAllFields reads a log again after its scan was refused.
func (f source) scanAllFields(ctx context.Context, refusal error) (*evidence.File, error) {
	var all string
	err := f.in.Again(func(in format.Input) (err error) {
		all, err = allFields(in)
		return err
	})
	if err != nil || all == "" { // the log is in UTF-16, or damaged further on
		return nil, refusal
	}
	f.in = withAllFields(f.in, f.syntax, all)
	file, err := f.scan(ctx)
	if err == nil {
		file.Dialect.LogFields = all
	}
	return file, err
}

// logLines reads a log's lines, and follows its #Fields.
type logLines struct {
	*bufio.Scanner
	line  int64
	names []string
}

func newLogLines(in format.Input) *logLines {
	lines := &logLines{Scanner: bufio.NewScanner(in.Stream)}
	lines.Buffer(nil, evidence.MaxRecordBytes)
	return lines
}

// role says what the latest line is. It is called once for each.
func (l *logLines) role() role {
	l.line++
	line := bytes.TrimPrefix(l.Bytes(), []byte(byteOrderMark))
	if isBlank(line) {
		return emptyRow
	}
	if line[0] != '#' {
		return dataRow
	}
	names, _ := fieldsIn(line)
	if len(names) == 0 {
		return directiveRow
	}
	l.names = nil
	for _, name := range names {
		l.names = append(l.names, string(bytes.TrimSpace(name.text)))
	}
	return headerRow
}

// allFields returns the names of every field that some entry has, parted by tabs.
func allFields(in format.Input) (string, error) {
	var all []string
	lines := newLogLines(in)
	for isNew := false; lines.Scan(); {
		role := lines.role()
		isNew = isNew || role == headerRow
		if role == dataRow && isNew {
			isKnown := func(name string) bool { return slices.Contains(all, name) }
			all, isNew = append(all, slices.DeleteFunc(slices.Clone(lines.names), isKnown)...), false
		}
	}
	return strings.Join(all, "\t"), lines.Err()
}

// evenLog is a log with the same fields in every entry. Its lines keep their numbers.
type evenLog struct {
	in     format.Input
	lines  *logLines
	reader reader
	all    []string
	unread bytes.Buffer
}

// withAllFields returns the input with the fields that allFields found.
func withAllFields(in format.Input, syn syntax, all string) format.Input {
	log := &evenLog{in: in, lines: newLogLines(in), reader: reader{syntax: syn}, all: strings.Split(all, "\t")}
	again := func(read func(format.Input) error) error {
		return in.Again(func(in format.Input) error { return read(withAllFields(in, syn, all)) })
	}
	return format.Input{Name: in.Name, Stream: log, Again: again}
}

func (l *evenLog) Read(p []byte) (int, error) {
	for l.unread.Len() < len(p) && l.lines.Scan() {
		switch l.lines.role() {
		case headerRow:
			l.unread.WriteString("#Fields: " + strings.Join(l.all, l.reader.delimiter))
		case dataRow:
			if err := l.writeEntry(l.lines.Bytes()); err != nil {
				return 0, err
			}
		default:
			l.unread.Write(l.lines.Bytes())
		}
		l.unread.WriteByte('\n')
	}
	if l.unread.Len() == 0 {
		return 0, cmp.Or(l.lines.Err(), io.EOF)
	}
	return l.unread.Read(p)
}

func (l *evenLog) writeEntry(line []byte) error {
	cells, names := l.reader.writtenCells(line), l.lines.names
	if len(cells) == len(names)+1 && len(cells[len(names)]) == 0 {
		cells = cells[:len(names)] // a separator ends the line
	}
	placed := 0
	for i, name := range l.all {
		if i > 0 {
			l.unread.WriteString(l.reader.delimiter)
		}
		if at := slices.Index(names, name); 0 <= at && at < len(cells) {
			l.unread.Write(cells[at])
			placed++
		} else {
			l.unread.WriteString(evidence.LogNull)
		}
	}
	if len(cells) != len(names) || placed != len(names) {
		return l.in.Errorf(l.lines.line, "this entry does not have one value for each name in the #Fields line above it").Advise("correct or remove the line")
	}
	return nil
}

// writtenCells splits a line into cells that keep their quotes. It returns nil if a quote is amiss.
func (r *reader) writtenCells(line []byte) (cells [][]byte) {
	r.reset(line, true, 1)
	r.unescaped = r.unescaped[:0]
	for {
		_, end, fault := r.field()
		if fault != noFault {
			return nil
		}
		cells = append(cells, line[r.pos:end])
		if !r.delimiterAt(end) {
			return cells
		}
		r.pos = end + len(r.delimiter)
	}
}
