// Package archive reads zip archives, which include workbooks, within limits that hold
// whatever their headers say. What is wrong with an archive is a finding, and a failure of
// the disk or the network is not.
package archive

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
)

// MaxMembers is the most files that an archive may hold.
const MaxMembers = 10_000

// Anything may expand to freeBytes, and beyond that to maxRatio times its packed size.
// Real data stays far below the ratio, and a bomb reaches 1,000.
const (
	freeBytes = 100 << 20
	maxRatio  = 200
)

// Allowance is the most that so many packed bytes may expand to.
func Allowance(packed int64) int64 { return max(freeBytes, maxRatio*packed) }

// TooLarge reports a file that expands past its allowance.
func TooLarge(file string) finding.Finding {
	return fault(file, "it expands to more than %d MB and more than %d times its size, which is the limit", freeBytes>>20, maxRatio).
		Advise("if it can be trusted, unpack it or save it as CSV")
}

func fault(file, problem string, args ...any) finding.Finding {
	return format.Input{Name: file}.Errorf(0, problem, args...)
}

func damaged(file string) finding.Finding {
	return fault(file, "the zip data is damaged or cut off").Advise("copy or export the file again")
}

func tooManyMembers(file string) finding.Finding {
	return fault(file, "it holds more than %d files, which is the limit", MaxMembers).Advise("unpack it, or split it")
}

// Members lists the files of the archive in.At, reading only its directory.
func Members(in format.Input) ([]Member, error) {
	stored := &directoryReader{file: in.Name, at: in.At, size: in.Size}
	directory, err := zip.NewReader(stored, in.Size)
	stored.done, stored.block = true, nil
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no name is used as a path
		return nil, explain(in.Name, err)
	}
	var members []Member
	taken := map[string]bool{}
	left := uint64(cmp.Or(in.Allowance, Allowance(in.Size)))
	for _, entry := range directory.File {
		member := Member{Name: cleanName(entry.Name), entry: entry, freeBytes: freeBytes / int64(len(directory.File))}
		switch {
		case entry.Mode()&(fs.ModeDir|fs.ModeSymlink) != 0, strings.HasSuffix(entry.Name, `\`):
			continue
		case member.Name == "", entry.CompressedSize64 > uint64(in.Size):
			return nil, damaged(in.Name)
		case taken[member.Name]:
			return nil, fault(in.Name, "it holds two files named %q", member.Name).Advise("pack it again with one of them")
		case entry.UncompressedSize64 > left:
			return nil, TooLarge(in.Name)
		case len(members) == MaxMembers:
			return nil, tooManyMembers(in.Name)
		}
		left -= entry.UncompressedSize64
		taken[member.Name] = true
		members = append(members, member)
	}
	return members, nil
}

// cleanName gives a name forward slashes, and no part that leads out of the archive.
func cleanName(name string) string {
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // the format's default, which has every byte
	}
	name = strings.Map(func(r rune) rune {
		switch {
		case r == '\\':
			return '/'
		case unicode.IsControl(r):
			return '_'
		}
		return r
	}, name)
	return path.Clean("/" + name)[1:]
}

// notDamage marks an error that is passed on as it is.
type notDamage struct{ error }

// explain takes any error that is not marked for damage.
func explain(file string, err error) error {
	if marked, ok := errors.AsType[notDamage](err); ok {
		return marked.error
	}
	return damaged(file)
}

const (
	// directoryBlock spares a remote archive a request for every few entries.
	directoryBlock = 64 << 10
	// maxDirectory bounds the memory for a directory, whose own count may be false.
	maxDirectory = 16 << 20
)

// directoryReader reads in blocks until the directory is done, and afterwards just what is asked.
type directoryReader struct {
	file string
	at   io.ReaderAt
	size int64

	done    bool
	block   []byte
	start   int64 // of block
	fetched int64
}

func (d *directoryReader) ReadAt(p []byte, offset int64) (int, error) {
	if offset < 0 || offset >= d.size {
		return 0, io.EOF
	}
	read := d.readInBlocks
	if d.done {
		read = d.read
	}
	wanted := p[:min(int64(len(p)), d.size-offset)]
	if err := read(wanted, offset); err != nil {
		return 0, notDamage{err}
	}
	if len(wanted) < len(p) {
		return len(wanted), io.EOF
	}
	return len(p), nil
}

func (d *directoryReader) read(p []byte, offset int64) error {
	n, err := d.at.ReadAt(p, offset)
	switch {
	case n == len(p):
		return nil
	case errors.Is(err, io.EOF):
		return fmt.Errorf("%s: the file changed after it was listed; run again once it is fully written", d.file)
	}
	return err
}

func (d *directoryReader) readInBlocks(p []byte, offset int64) error {
	if offset < d.start || offset+int64(len(p)) > d.start+int64(len(d.block)) {
		length := min(int64(max(len(p), directoryBlock)), d.size)
		if d.fetched += length; d.fetched > maxDirectory {
			return tooManyMembers(d.file)
		}
		d.start, d.block = min(offset, d.size-length), make([]byte, length)
		if err := d.read(d.block, d.start); err != nil {
			d.block = nil
			return err
		}
	}
	copy(p, d.block[offset-d.start:])
	return nil
}
