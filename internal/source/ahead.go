package source

import (
	"context"
	"io"
	"sync"
)

// One connection to a cloud carries about 100 MB a second, far less than a scan takes, so a
// large object is fetched in several parts at once.
const (
	partSize   = 4 << 20
	partsAhead = 8
)

// aheadTurn lets one download at a time read ahead, which bounds memory. Any others run
// beside it, so they add connections as it is.
var aheadTurn sync.Mutex

// largeDownload is a download that reads ahead if it can have the turn at its first Read.
type largeDownload struct {
	*download
	stream io.Reader // nil before the first Read
	ahead  *readAhead
}

func (d *largeDownload) Read(p []byte) (int, error) {
	if d.stream == nil {
		if d.stream = d.download; aheadTurn.TryLock() {
			d.ahead = newReadAhead(d.download)
			d.stream = d.ahead
		}
	}
	return d.stream.Read(p)
}

func (d *largeDownload) Close() error {
	if d.ahead != nil {
		d.ahead.stop()
		d.ahead = nil
		aheadTurn.Unlock()
	}
	return d.download.Close()
}

// readAhead hands on an object's parts in order, while the next ones arrive.
type readAhead struct {
	source  *download
	stop    context.CancelFunc
	fetched int64   // where the next part to ask for starts
	parts   []*part // the first is being read
}

type part struct {
	buffer, unread []byte
	err            error
	arrived        chan struct{}
}

func newReadAhead(whole *download) *readAhead {
	ctx, stop := context.WithCancel(whole.ctx)
	r := &readAhead{source: &download{ctx: ctx, object: whole.object, copy: whole.copy}, stop: stop}
	for range partsAhead {
		r.fetch(make([]byte, partSize))
	}
	return r
}

// fetch asks for the next part, if there is one.
func (r *readAhead) fetch(buffer []byte) {
	offset := r.fetched
	size := min(partSize, r.source.object.Size-offset)
	if size == 0 {
		return
	}
	next := &part{buffer: buffer, unread: buffer[:size], arrived: make(chan struct{})}
	r.fetched, r.parts = offset+size, append(r.parts, next)
	go func() {
		defer close(next.arrived)
		_, next.err = r.source.ReadAt(next.unread, offset)
	}()
}

func (r *readAhead) Read(p []byte) (int, error) {
	if len(r.parts) == 0 {
		return 0, io.EOF
	}
	first := r.parts[0]
	if <-first.arrived; first.err != nil {
		return 0, first.err
	}
	n := copy(p, first.unread)
	if first.unread = first.unread[n:]; len(first.unread) == 0 {
		r.parts = r.parts[1:]
		r.fetch(first.buffer)
	}
	return n, nil
}
