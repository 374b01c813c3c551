package avro

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"

	"terraform-provider-inferred/internal/format"
)

const (
	magic    = "Obj\x01"
	syncSize = 16
	// maxHeader limits the schema and the other metadata.
	maxHeader  = 8 << 20
	bufferSize = 64 << 10
	// maxInBlock limits a block's records and its bytes.
	maxInBlock = math.MaxInt32
)

// container walks a file's framing. The library's reader would decode every record to count them.
type container struct {
	in     format.Input
	reader *bufio.Reader
	sync   string
	// failure is the first fault; every read after it returns nothing.
	failure error
}

type header struct{ schema, codec string }

func newContainer(in format.Input) *container {
	return &container{in: in, reader: bufio.NewReaderSize(in.Stream, int(min(max(in.Size, 1<<10), bufferSize)))}
}

func (c *container) header() (header, error) {
	start, err := c.reader.Peek(len(magic))
	if err != nil && err != io.EOF {
		return header{}, err
	}
	if string(start) != magic {
		return header{}, c.in.Errorf(0, "the file does not start as an Avro container does; records without a header, as from a message queue, cannot be loaded")
	}
	c.text(len(magic))
	metadata, left := map[string]string{}, maxHeader
	entry := func() string {
		length := c.size(left)
		left -= length + 1
		return c.text(length)
	}
	for count := c.long(); count != 0; count = c.long() {
		if count < 0 { // the block's length in bytes follows
			count = -count
			c.long()
		}
		for ; count > 0 && c.failure == nil; count-- {
			key := entry()
			metadata[key] = entry()
		}
	}
	c.sync = c.text(syncSize)
	return header{schema: metadata["avro.schema"], codec: metadata["avro.codec"]}, c.failure
}

// count adds up the blocks' records, and stops early past a limit above 0.
func (c *container) count(ctx context.Context, limit int64) (rows int64, partial bool, err error) {
	for c.hasBlock() {
		rows += int64(c.size(maxInBlock))
		_, err := c.reader.Discard(c.size(maxInBlock))
		c.fail(err)
		c.endBlock(ctx)
		if limit > 0 && rows > limit {
			return limit, true, c.failure
		}
	}
	return rows, false, c.failure
}

// hasBlock reports whether a block follows: the number of its records, their size, they themselves, and the marker.
func (c *container) hasBlock() bool {
	_, err := c.reader.Peek(1)
	if err == io.EOF {
		return false
	}
	c.fail(err)
	return c.failure == nil
}

func (c *container) endBlock(ctx context.Context) {
	if c.text(syncSize) != c.sync {
		c.fail(c.damaged())
	}
	c.fail(ctx.Err())
}

func (c *container) damaged() error {
	return c.in.Errorf(0, "the Avro container is damaged").Advise("copy or export the file again")
}

func (c *container) fail(err error) {
	if c.failure != nil {
		return
	}
	if c.failure = err; errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		c.failure = c.in.Errorf(0, "the Avro file is cut off").Advise("copy or export it again")
	}
}

func (c *container) long() int64 {
	if c.failure != nil {
		return 0
	}
	encoded, err := c.reader.Peek(binary.MaxVarintLen64)
	n, length := binary.Varint(encoded)
	if length <= 0 {
		c.fail(err)
		c.fail(c.damaged())
		return 0
	}
	_, _ = c.reader.Discard(length) // they are buffered
	if err != io.EOF {
		c.fail(err)
	}
	return n
}

// size reads a count between 0 and limit.
func (c *container) size(limit int) int {
	n := c.long()
	if n < 0 || n > int64(limit) {
		c.fail(c.damaged())
		return 0
	}
	return int(n)
}

func (c *container) text(length int) string {
	if c.failure != nil {
		return ""
	}
	text := make([]byte, length)
	_, err := io.ReadFull(c.reader, text)
	c.fail(err)
	return string(text)
}
