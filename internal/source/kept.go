package source

import (
	"io"
	"os"
	"slices"
	"sort"
	"sync"

	"terraform-provider-inferred/internal/format/spool"
)

// A Kept takes at most keptBytes of the temporary folder, and leaves most of its room to uploads.
const (
	keptBytes = 8 << 30
	keptShare = 4 // one part in so many
)

// Kept holds the bytes that have been fetched, in one temporary file, because a table and its load
// read a file several times. What it has no room for is fetched again. The zero Kept is ready.
type Kept struct {
	copies sync.Map // *keptCopy by objectVersion
	turns  sync.Map // *sync.Mutex by objectVersion

	create     sync.Once
	mu         sync.Mutex
	file       *os.File
	size, room int64
}

type objectVersion struct{ name, version string }

// copyOf returns nil, which keeps nothing, if k is nil or a change of the object would not show.
func (k *Kept) copyOf(name, version string) *keptCopy {
	if k == nil || version == "" {
		return nil
	}
	found, _ := k.copies.LoadOrStore(objectVersion{name, version}, &keptCopy{kept: k})
	return found.(*keptCopy)
}

// takeTurn waits for any other caller that is fetching the object, and returns what ends the turn.
func (k *Kept) takeTurn(name, version string) (end func()) {
	if k == nil {
		return func() {}
	}
	found, _ := k.turns.LoadOrStore(objectVersion{name, version}, &sync.Mutex{})
	turn := found.(*sync.Mutex)
	turn.Lock()
	return turn.Unlock
}

// store appends to the file, and says where.
func (k *Kept) store(data []byte) (at int64, stored bool) {
	k.create.Do(func() {
		if k.file, _ = spool.NamelessFile(); k.file != nil { // without one there is no room
			k.room = min(keptBytes, freeBytes(os.TempDir())/keptShare)
		}
	})
	k.mu.Lock()
	defer k.mu.Unlock()
	at = k.size
	if at+int64(len(data)) > k.room {
		return 0, false
	}
	if _, err := k.file.WriteAt(data, at); err != nil {
		k.room = 0
		return 0, false
	}
	k.size += int64(len(data))
	return at, true
}

// keptCopy is what has been fetched of one version of an object.
type keptCopy struct {
	kept *Kept

	mu     sync.Mutex
	pieces []piece // in order, and none overlaps another
}

// piece is a range of an object, and where it is in the temporary file.
type piece struct{ start, end, at int64 }

// from returns the index of the first piece that ends after an offset.
func (c *keptCopy) from(offset int64) int {
	return sort.Search(len(c.pieces), func(i int) bool { return c.pieces[i].end > offset })
}

// add keeps whatever of the object's bytes at an offset is not kept yet.
func (c *keptCopy) add(data []byte, offset int64) {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for start, end := offset, offset+int64(len(data)); start < end; {
		i, gapEnd := c.from(start), end
		if i < len(c.pieces) {
			gapEnd = min(end, c.pieces[i].start)
		}
		if gapEnd <= start {
			start = c.pieces[i].end
			continue
		}
		at, stored := c.kept.store(data[start-offset : gapEnd-offset])
		if !stored {
			return
		}
		c.pieces = slices.Insert(c.pieces, i, piece{start, gapEnd, at})
		start = gapEnd
	}
}

// read reads some of the bytes at an offset. It returns io.EOF if the first is not kept.
func (c *keptCopy) read(p []byte, offset int64) (int, error) {
	found, isKept := c.pieceAt(offset)
	if !isKept {
		return 0, io.EOF
	}
	return c.kept.file.ReadAt(p[:min(int64(len(p)), found.end-offset)], found.at+offset-found.start)
}

func (c *keptCopy) pieceAt(offset int64) (_ piece, isKept bool) {
	if c == nil {
		return piece{}, false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := c.from(offset); i < len(c.pieces) && c.pieces[i].start <= offset {
		return c.pieces[i], true
	}
	return piece{}, false
}

// stream returns the content of a file that comes only whole, and calls download unless it is kept.
// A download does not say which version it brings, so parts of two are never put together.
func (k *Kept) stream(name, version string, download func() (io.ReadCloser, error)) (io.ReadCloser, error) {
	if k == nil {
		return download()
	}
	key := objectVersion{name, version}
	if found, isKept := k.copies.Load(key); isKept {
		return io.NopCloser(&replay{from: found.(*keptCopy)}), nil
	}
	body, err := download()
	if err != nil {
		return nil, err
	}
	return &recording{ReadCloser: body, key: key, into: &keptCopy{kept: k}}, nil
}

// recording keeps a download, which counts once all of it has been kept.
type recording struct {
	io.ReadCloser
	key    objectVersion
	into   *keptCopy
	offset int64
	lost   bool
}

func (r *recording) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	if n > 0 && !r.lost {
		r.into.add(p[:n], r.offset)
		_, isKept := r.into.pieceAt(r.offset)
		r.offset, r.lost = r.offset+int64(n), !isKept
	}
	if err == io.EOF && !r.lost {
		r.into.kept.copies.Store(r.key, r.into)
	}
	r.lost = r.lost || err != nil
	return n, err
}

type replay struct {
	from   *keptCopy
	offset int64
}

func (r *replay) Read(p []byte) (int, error) {
	n, err := r.from.read(p, r.offset)
	r.offset += int64(n)
	return n, err
}
