// Package spool gives random access to bytes that arrive as a stream, in bounded memory.
package spool

import (
	"bytes"
	"fmt"
	"os"
)

// inMemory is the most that is held before it goes to a temporary file.
const inMemory = 1 << 20

// Spool is written first, and then read. The zero Spool is empty.
type Spool struct {
	file  *os.File
	filed int64  // bytes in file
	tail  []byte // what follows them
}

// Write appends to the spool.
func (s *Spool) Write(p []byte) (int, error) {
	s.tail = append(s.tail, p...)
	if len(s.tail) < inMemory {
		return len(p), nil
	}
	if err := s.flush(); err != nil {
		return 0, fmt.Errorf("writing a temporary file: %w", err)
	}
	return len(p), nil
}

func (s *Spool) flush() (err error) {
	if s.file == nil {
		if s.file, err = NamelessFile(); err != nil {
			return err
		}
	}
	n, err := s.file.Write(s.tail)
	s.filed += int64(n)
	s.tail = s.tail[:0]
	return err
}

// Size counts the bytes written.
func (s *Spool) Size() int64 { return s.filed + int64(len(s.tail)) }

// ReadAt is safe for concurrent use.
func (s *Spool) ReadAt(p []byte, offset int64) (int, error) {
	if offset >= s.filed {
		return bytes.NewReader(s.tail).ReadAt(p, offset-s.filed)
	}
	n, err := s.file.ReadAt(p[:min(int64(len(p)), s.filed-offset)], offset)
	if err != nil || n == len(p) {
		return n, err
	}
	more, err := s.ReadAt(p[n:], s.filed)
	return n + more, err
}

// Close removes the temporary file.
func (s *Spool) Close() {
	if s.file != nil {
		_ = s.file.Close() // its content is not wanted
	}
}
