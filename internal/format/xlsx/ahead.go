package xlsx

import (
	"bufio"
	"cmp"
	"io"
)

// aheadSize is how much of a large part is unpacked while the text before it is parsed.
const aheadSize = 1 << 20

// unpackAhead reads a part on another core, until it ends or the workbook is closed.
func (b *workbook) unpackAhead(part io.Reader) io.Reader {
	unpacked, pipe := io.Pipe()
	b.pipes = append(b.pipes, unpacked)
	b.unpacking.Go(func() {
		buffered := bufio.NewWriterSize(pipe, aheadSize)
		_, err := buffered.ReadFrom(part)
		pipe.CloseWithError(cmp.Or(err, buffered.Flush()))
	})
	return bufio.NewReaderSize(unpacked, aheadSize)
}

func (b *workbook) stopUnpacking() {
	for _, pipe := range b.pipes {
		_ = pipe.Close() // which never fails
	}
	b.unpacking.Wait()
}
