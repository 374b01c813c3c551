//go:build unix

package source

import (
	"errors"
	"io"
	"io/fs"
	"syscall"
)

// smallReader reads a small regular file in three system calls where an os.File makes five,
// which shows when there are thousands.
type smallReader struct {
	diskFile
	descriptor int
	offset     int64
}

func (d diskFile) openSmall() (io.ReadCloser, error) {
	descriptor, err := syscall.Open(d.path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if errors.Is(err, syscall.EINTR) {
		return d.openSmall()
	}
	if err != nil {
		return nil, readError(d.name, err)
	}
	return &smallReader{diskFile: d, descriptor: descriptor}, nil
}

func (r *smallReader) Read(p []byte) (int, error) {
	n, err := r.ReadAt(p, r.offset)
	r.offset += int64(n)
	return n, err
}

func (r *smallReader) ReadAt(p []byte, offset int64) (filled int, _ error) {
	for filled < len(p) {
		n, err := syscall.Pread(r.descriptor, p[filled:], offset+int64(filled))
		if errors.Is(err, syscall.EINTR) {
			continue
		}
		if err != nil {
			return filled, &fs.PathError{Op: "read", Path: r.path, Err: err}
		}
		filled += n
		endsAsListed := filled < len(p) && offset+int64(filled) == r.size
		if n == 0 || endsAsListed {
			return filled, io.EOF
		}
	}
	return filled, nil
}

func (r *smallReader) Close() error {
	descriptor := r.descriptor
	r.descriptor = -1 // its number may go to another file
	return syscall.Close(descriptor)
}
