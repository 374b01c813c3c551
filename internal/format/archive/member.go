package archive

import (
	"archive/zip"
	"bufio"
	"compress/bzip2"
	"context"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/flate"
)

// Member is a file in an archive.
type Member struct {
	// Name is its path within the archive.
	Name  string
	entry *zip.File
	// freeBytes is its share of the archive's.
	freeBytes int64
}

// Size is the length of the content. Reading fails rather than give any other.
func (m Member) Size() int64 { return int64(m.entry.UncompressedSize64) }

// Packed is the room that the member takes in the archive.
func (m Member) Packed() int64 { return int64(m.entry.CompressedSize64) }

// InnerAllowance is the most that a member which is itself packed, such as a workbook, may expand to.
func (m Member) InnerAllowance() int64 { return max(m.freeBytes, maxRatio*m.Packed()) }

// Limit fails once a file has given more than its allowance.
func Limit(file string, content io.Reader, allowance int64) io.Reader {
	return &limitedReader{file: file, from: content, left: allowance}
}

type limitedReader struct {
	file string
	from io.Reader
	left int64
}

func (l *limitedReader) Read(p []byte) (int, error) {
	n, err := l.from.Read(p)
	if l.left -= int64(n); l.left < 0 {
		return 0, TooLarge(l.file)
	}
	return n, err
}

// Version changes when the content does, and not when other members do.
func (m Member) Version() string {
	return fmt.Sprintf("%d-%d-%08x", m.Size(), m.entry.Modified.Unix(), m.entry.CRC32)
}

const (
	encryptedFlag = 1
	bzip2Method   = 12
	// largestRead is large because each read of a remote archive is a request.
	largestRead = 2 << 20
)

// Open returns the content. Findings are about the named file.
func (m Member) Open(ctx context.Context, file string) (io.Reader, error) {
	switch {
	case m.entry.Flags&encryptedFlag != 0:
		return nil, fault(file, "it is encrypted").Advise("pack it again without a password")
	case m.Size() > Allowance(m.Packed()):
		return nil, TooLarge(file)
	}
	raw, err := m.entry.OpenRaw()
	if err != nil {
		return nil, explain(file, err)
	}
	r := &memberReader{ctx: ctx, file: file, member: m, packed: countingReader{from: raw}}
	packed := bufio.NewReaderSize(&r.packed, int(min(m.Packed(), largestRead)))
	switch m.entry.Method {
	case zip.Store:
		r.content = packed
	case zip.Deflate:
		r.content = flate.NewReader(packed)
	case bzip2Method:
		r.content = bzip2.NewReader(packed)
	default:
		return nil, fault(file, "it is packed by zip method %d, and only deflate and bzip2 are read", m.entry.Method).
			Advise("unpack it, or pack it again with deflate")
	}
	return r, nil
}

// memberReader ends cleanly only at the size and checksum that the directory gives.
type memberReader struct {
	ctx     context.Context
	file    string
	member  Member
	packed  countingReader
	content io.Reader

	size     int64
	checksum uint32
}

func (r *memberReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.content.Read(p)
	r.size += int64(n)
	r.checksum = crc32.Update(r.checksum, crc32.IEEETable, p[:n])
	isWhole := r.size == r.member.Size() && r.checksum == r.member.entry.CRC32
	switch {
	case err != nil && err != io.EOF:
		return 0, explain(r.file, err)
	case r.size > r.member.Size(), err == io.EOF && !isWhole:
		return 0, damaged(r.file)
	case r.size > Allowance(r.packed.count):
		return 0, TooLarge(r.file)
	}
	return n, err
}

// countingReader reads a little at first, so that its count shows a bomb early.
type countingReader struct {
	from  io.Reader
	count int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	const firstRead = 256 << 10
	n, err := c.from.Read(p[:min(int64(len(p)), max(firstRead, c.count))])
	c.count += int64(n)
	return n, err
}
