package source

import (
	"bytes"
	"context"
	"io"
	"sync"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/format/archive"
)

const (
	// A file below smallFile is read whole, at once.
	smallFile = 64 << 10
	// headSize is enough of a larger file to recognise it.
	headSize = 1 << 10
)

var buffers = sync.Pool{New: func() any { return new([smallFile]byte) }}

// Content is an open file, decompressed. No read may run during or after Close.
type Content struct {
	format.Input
	Compression evidence.Compression
	// Type is what the file's magic bytes say, else its name, else its first characters.
	Type evidence.FileType
	// Empty means that the file has no bytes, or only a byte-order mark and white space.
	Empty bool

	raw      io.Closer
	releases []func()
}

// Open returns the file's content. It refuses a file that plainly holds no records.
func (f File) Open(ctx context.Context) (*Content, error) {
	raw, err := f.OpenRaw(ctx)
	if err != nil {
		return nil, err
	}
	_, local := f.LocalPath()
	c := &Content{Input: format.Input{Name: f.Name, Stream: raw, Size: f.Size, Local: local}, raw: raw}
	if member, isMember := raw.(openMember); isMember {
		c.Allowance = member.allowance
	}
	if err := c.recognise(); err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

// Close closes the file, and hands its buffers and decoder to the next one.
func (c *Content) Close() error {
	err := c.raw.Close()
	for _, release := range c.releases {
		release()
	}
	c.releases = nil
	return err
}

func (c *Content) recognise() error {
	head, err := c.storedHead()
	if err != nil {
		return err
	}
	if c.Compression = compressionOf(c.Name, head); c.Compression != "" {
		if err := c.decompress(); err != nil {
			return err
		}
		if c.Allowance > 0 {
			c.Stream = archive.Limit(c.Name, c.Stream, c.Allowance)
		}
		if head, _, err = c.peek(headSize); err != nil {
			return err
		}
	}
	if isBlank(head) { // so it is worth seeing whether anything follows
		all, whole, err := c.peek(smallFile)
		if err != nil {
			return err
		}
		c.Empty = whole && isBlank(all)
	}
	head = head[:min(len(head), headSize)]
	if problem, advice := unreadable(head); problem != "" {
		return c.Errorf(0, "%s", problem).Advise(advice)
	}
	c.Type = typeOf(c.Name, head)
	return nil
}

// storedHead returns the first stored bytes, and sets up random access where there is any.
func (c *Content) storedHead() ([]byte, error) {
	if at, ok := c.Stream.(io.ReaderAt); ok && c.Size >= smallFile {
		c.At = at
		head := make([]byte, headSize)
		if _, err := at.ReadAt(head, 0); err != nil {
			return nil, readError(c.Name, err)
		}
		return head, nil
	}
	head, whole, err := c.peek(smallFile)
	if whole {
		c.At, c.Size, c.Local = bytes.NewReader(head), int64(len(head)), true
	}
	return head, err
}

// peek returns up to limit bytes without consuming them, and whether they are all there is.
func (c *Content) peek(limit int) (head []byte, whole bool, err error) {
	buffer := borrow[*[smallFile]byte](c, &buffers)
	// Not io.ReadFull: a cut-off download also ends in io.ErrUnexpectedEOF.
	filled := 0
	for filled < limit && err == nil {
		var n int
		n, err = c.Stream.Read(buffer[filled:limit])
		filled += n
	}
	head = buffer[:filled]
	switch err {
	case nil:
		c.Stream = io.MultiReader(bytes.NewReader(head), c.Stream)
		return head, false, nil
	case io.EOF:
		c.Stream = bytes.NewBuffer(head) // which the scanners read in place
		return head, true, nil
	default:
		return nil, false, err
	}
}

// borrow takes a value from a pool until the content is closed.
func borrow[T any](c *Content, pool *sync.Pool) T {
	value := pool.Get()
	c.releases = append(c.releases, func() { pool.Put(value) })
	return value.(T)
}
