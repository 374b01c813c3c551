package xlsx

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"unicode/utf16"

	"github.com/orisano/gosax"

	"terraform-provider-inferred/internal/startup"
)

const (
	// maxText bounds a tag or a cell's text. Excel's own limit is 32,767 characters.
	maxText = 1 << 20
	// maxElements bounds a part that is kept in memory, such as the styles.
	maxElements = 1_000_000
)

// elements walks the tags of one part, by their names without a prefix. As with a
// bufio.Scanner, the first error ends the walk and is kept.
type elements struct {
	book   *workbook
	source partReader
	tokens *gosax.Reader
	err    error
	depth  int

	// The current tag. An element without content has an end tag too.
	name, attributes []byte
	isEnd            bool
}

func (b *workbook) openPart(part string) (*elements, error) {
	if !b.has(part) {
		return nil, b.damaged(0, "a part is missing")
	}
	content, err := b.parts[part].Open(b.ctx, b.in.Name)
	if err != nil {
		return nil, err
	}
	if b.parts[part].Size() > aheadSize {
		content = b.unpackAhead(content)
	}
	e := &elements{book: b, source: partReader{from: content}}
	e.tokens = gosax.NewReaderSize(&e.source, 64<<10)
	e.tokens.EmitSelfClosingTag = true
	return e, nil
}

// eachElement visits the tags of a small part.
func (b *workbook) eachElement(part string, visit func(*elements)) error {
	e, err := b.openPart(part)
	if err != nil {
		return err
	}
	for tags := 0; e.next(); tags++ {
		if tags > 2*maxElements {
			return b.in.Errorf(0, "the workbook's styles or list of sheets have more than %d entries, which is the limit", maxElements)
		}
		visit(e)
	}
	return e.err
}

// next moves to the next tag, and reports whether there is one.
func (e *elements) next() bool { return e.advance(nil) }

// advance is next. It adds any text on the way to text, unless that is nil.
func (e *elements) advance(text *[]byte) bool {
	for e.err == nil {
		e.source.sinceToken = 0
		event, err := e.tokens.Event()
		switch kind := event.Type(); {
		case err != nil, kind == gosax.EventEOF && e.depth != 0:
			e.failToParse()
		case kind == gosax.EventEOF:
			return false
		case kind == gosax.EventStart, kind == gosax.EventEnd:
			e.setTag(event)
			return true
		case text != nil:
			e.addText(text, event)
		}
	}
	return false
}

func (e *elements) setTag(event gosax.Event) {
	e.name, e.attributes = gosax.Name(event.Bytes)
	e.name = withoutPrefix(e.name)
	if e.isEnd = event.Type() == gosax.EventEnd; e.isEnd {
		e.depth--
	} else {
		e.depth++
	}
}

func withoutPrefix(name []byte) []byte {
	for i, c := range name {
		if c == ':' {
			return name[i+1:]
		}
	}
	return name
}

func (e *elements) addText(text *[]byte, event gosax.Event) {
	switch event.Type() {
	case gosax.EventText:
		plain, err := gosax.Unescape(event.Bytes)
		if err != nil {
			e.failToParse()
		}
		*text = append(*text, plain...)
	case gosax.EventCData:
		*text = append(*text, bytes.TrimSuffix(bytes.TrimPrefix(event.Bytes, []byte("<![CDATA[")), []byte("]]>"))...)
	}
	if len(*text) > maxText {
		e.source.failure = errLongText
		e.failToParse()
	}
}

// failToParse never passes on the tokenizer's error, which may quote a cell.
func (e *elements) failToParse() {
	switch failure := e.source.failure; {
	case errors.Is(failure, errLongText):
		e.err = e.book.in.Errorf(0, "a cell is longer than %d MB, which is the limit", maxText>>20)
	case failure != nil:
		e.err = failure
	default:
		e.err = e.book.damaged(0, "its XML is malformed or cut off")
	}
}

func (e *elements) starts(name string) bool { return !e.isEnd && string(e.name) == name }

// within moves to the next start tag inside the element that is open at a depth.
func (e *elements) within(depth int) bool {
	for e.next() && e.depth >= depth {
		if !e.isEnd {
			return true
		}
	}
	return false
}

// nextAttribute consumes one of the current tag's attributes. The name is empty after the last.
func (e *elements) nextAttribute() (name, value []byte) {
	if len(e.attributes) == 0 {
		return nil, nil
	}
	attribute, rest, _ := gosax.NextAttribute(e.attributes)
	if len(attribute.Value) < len(`""`) {
		if len(bytes.TrimSpace(e.attributes)) > 0 {
			e.failToParse()
		}
		return nil, nil
	}
	e.attributes = rest
	return attribute.Key, attribute.Value[1 : len(attribute.Value)-1]
}

// attribute returns one of the current tag's attributes, or "".
func (e *elements) attribute(wanted string) string {
	defer func(all []byte) { e.attributes = all }(e.attributes)
	for name, value := e.nextAttribute(); len(name) > 0; name, value = e.nextAttribute() {
		if string(withoutPrefix(name)) == wanted {
			plain, err := gosax.Unescape(bytes.Clone(value))
			if err != nil {
				e.failToParse()
			}
			return string(plain)
		}
	}
	return ""
}

func isTrue(attribute string) bool { return attribute == "1" || attribute == "true" }

// appendText consumes an element that holds only text.
func (e *elements) appendText(text []byte) []byte {
	if e.advance(&text) && !e.isEnd {
		e.failToParse()
	}
	return text
}

// appendString consumes a string, which may be in runs of several fonts.
func (e *elements) appendString(text []byte) []byte {
	for depth := e.depth; e.within(depth); {
		switch string(e.name) {
		case "t":
			text = e.appendText(text)
		case "rPh": // how Japanese text is pronounced, which is no part of it
			e.skip()
		}
	}
	return unescape(text)
}

// skip consumes the current element.
func (e *elements) skip() {
	for depth := e.depth; e.depth >= depth && e.next(); {
		continue
	}
}

// escapes are how a workbook writes characters that XML lacks, such as _x000D_.
var escapes = startup.Regexp(`(?:_x[0-9A-Fa-f]{4}_)+`)

func unescape(text []byte) []byte {
	if !bytes.Contains(text, []byte("_x")) {
		return text
	}
	return escapes().ReplaceAllFunc(text, func(run []byte) []byte {
		var units []uint16
		for ; len(run) > 0; run = run[len("_x000D_"):] {
			unit, _ := strconv.ParseUint(string(run[2:6]), 16, 16) // the pattern has matched
			units = append(units, uint16(unit))
		}
		return []byte(string(utf16.Decode(units)))
	})
}

var errLongText = errors.New("a text is too long")

// partReader keeps the tokenizer's buffer from growing without end, and remembers why reading failed.
type partReader struct {
	from       io.Reader
	sinceToken int
	failure    error
}

func (r *partReader) Read(p []byte) (n int, err error) {
	if r.sinceToken > 2*maxText {
		r.failure = errLongText
		return 0, r.failure
	}
	n, err = io.ReadAtLeast(r.from, p, 1)
	r.sinceToken += n
	if err != nil && err != io.EOF {
		r.failure = err
	}
	return n, err
}
