package infer

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"path"
	"runtime"
	"slices"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"terraform-provider-inferred/internal/compact"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/source"
)

// Print recognises a file on any machine without parsing it: an object by its name and
// version, and a local file by its bytes, since a checkout gives it a new time. It is 0 for
// a file that cannot be recognised.
type Print uint64

// newPrint keeps 48 bits of a hash. Beside 50,000 files, one new file in five billion is then taken for a known one.
func newPrint(hash uint64) Print { return Print(hash >> 16) }

// Prints is a set of prints, which state keeps in about five bytes each.
type Prints map[Print]bool

// MarshalText writes the gaps between the sorted prints, which are shorter than the prints.
func (p Prints) MarshalText() ([]byte, error) {
	var packed []byte
	var last Print
	for _, next := range slices.Sorted(maps.Keys(p)) {
		packed = binary.AppendUvarint(packed, uint64(next-last))
		last = next
	}
	return compact.Encode(packed), nil
}

// UnmarshalText reads what MarshalText wrote.
func (p *Prints) UnmarshalText(text []byte) error {
	packed, err := compact.Decode(text)
	*p = make(Prints, len(packed)/5)
	var last Print
	for len(packed) > 0 {
		gap, size := binary.Uvarint(packed)
		if size <= 0 {
			break // the files of damaged prints are only read again
		}
		last += Print(gap)
		(*p)[last] = true
		packed = packed[size:]
	}
	return err
}

// Shortcuts holds the prints of large local files by a hash of their path and version, so
// that one machine need not read them again.
type Shortcuts map[uint64]Print

const worthAShortcut = 1 << 20

// PrintsOf returns each file's print, and the shortcuts to those of the large ones.
func PrintsOf(ctx context.Context, files []source.File, options format.Options, known Shortcuts) ([]Print, Shortcuts, error) {
	prints, stamps := make([]Print, len(files)), make([]uint64, len(files))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	const batch = 64
	for start := 0; start < len(files); start += batch {
		group.Go(func() (err error) {
			buffer := make([]byte, 128<<10)
			for i := start; i < min(start+batch, len(files)) && err == nil; i++ {
				stamps[i] = xxh3.HashString(fileKey(files[i]))
				prints[i], err = printOf(ctx, files[i], stamps[i], known, buffer)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	shortcuts := Shortcuts{}
	paths, _ := newPartitioner(options) // the request has been checked
	// A snapshot must still know its files when null_if changes.
	paths.nullIf = nil
	for i, file := range files {
		if _, isLocal := file.LocalPath(); isLocal && file.Size >= worthAShortcut {
			shortcuts[stamps[i]] = prints[i]
		}
		// The same bytes in another partition are other rows. A path that does not match is reported when it is read.
		if fields, err := paths.fieldsOf(file); prints[i] != 0 && (len(fields) > 0 || err != nil) {
			prints[i] = newPrint(xxh3.HashString(fmt.Sprint(prints[i], fields)))
		}
	}
	return prints, shortcuts, nil
}

func printOf(ctx context.Context, file source.File, stamp uint64, known Shortcuts, buffer []byte) (Print, error) {
	switch _, isLocal := file.LocalPath(); {
	case file.Version == "":
		return 0, nil
	case !isLocal:
		return newPrint(stamp), nil
	case file.InArchive(): // its version has a checksum, and is the same in any checkout
		return newPrint(xxh3.HashString(path.Base(file.Name) + "\x00" + file.Version)), nil
	case known[stamp] != 0:
		return known[stamp], nil
	}
	stream, err := file.OpenRaw(ctx)
	if err != nil {
		return 0, err
	}
	defer stream.Close()
	var hash xxh3.Hasher
	if _, err := io.CopyBuffer(&hash, struct{ io.Reader }{stream}, buffer); err != nil { // a file would bring its own buffer
		return 0, fmt.Errorf("reading %s: %w", file.Name, err)
	}
	return newPrint(hash.Sum64()), nil
}
