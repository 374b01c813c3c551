package chunk

import (
	"context"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
)

// maxWorkers bounds memory on a large machine. More would outrun any disk.
const maxWorkers = 16

// A record that is unfinished after this many chunks will likely outlast the next ones too.
const longRecordChunks = 16

// A piece holds a buffer only while it holds a seat, and that is what bounds memory. Each
// run has a few seats of its own, so that it always moves, and competes for the shared
// ones, so that one file or many keep every core busy in the same memory.
const ownSeats = 2

var (
	workers     = min(runtime.GOMAXPROCS(0), maxWorkers)
	sharedSeats = make(chan struct{}, 2*workers-1)
	buffers     = sync.Pool{New: func() any { return new([]byte) }}
)

// piece is a chunk on its way from the splitter, through a worker, to the sequence.
type piece[S comparable] struct {
	span
	state   S
	scanner Scanner[S]
	scanned bool // scanner holds all of data, read from state without a fault
	result  Result[S]
	done    chan struct{}
	seat    chan struct{} // nil while the piece is free
}

func (p *piece[S]) takeSeat(ctx context.Context, own chan struct{}) bool {
	select {
	case own <- struct{}{}:
		p.seat = own
	case sharedSeats <- struct{}{}:
		p.seat = sharedSeats
	case <-ctx.Done():
		return false
	}
	if buffer, ok := buffers.Get().(*[]byte); ok {
		p.data = *buffer
	}
	return true
}

func (p *piece[S]) leaveSeat() {
	if p.seat != nil {
		buffers.Put(new(p.data))
		<-p.seat
		p.data, p.seat = nil, nil
	}
}

// pipeline moves pieces from free, to both ordered and work, and back to free.
type pipeline[S comparable] struct {
	job                 Job[S]
	splitter            splitter
	proven              atomic.Pointer[S]
	inLongRecord        atomic.Bool
	free, ordered, work chan *piece[S]
	// rested holds the scanners that have been committed. The fewer there are, the less each has to learn.
	rested chan Scanner[S]
}

func runParallel[S comparable](ctx context.Context, seq *sequence[S]) error {
	pieces := make([]piece[S], ownSeats+cap(sharedSeats))
	p := &pipeline[S]{
		job:      seq.job,
		splitter: newSplitter(seq.text, seq.job.Size),
		free:     make(chan *piece[S], len(pieces)),
		ordered:  make(chan *piece[S], len(pieces)),
		work:     make(chan *piece[S], len(pieces)),
		rested:   make(chan Scanner[S], len(pieces)),
	}
	p.proven.Store(new(seq.total.State))
	for i := range pieces {
		pieces[i].done = make(chan struct{}, 1)
		p.free <- &pieces[i]
	}

	ctx, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { p.split(ctx) })
	for range workers {
		running.Go(func() { p.scan(ctx) })
	}
	err := p.commit(ctx, seq)
	stop()
	running.Wait() // the caller may close the input once this returns
	for i := range pieces {
		pieces[i].leaveSeat()
	}
	return err
}

// split is the only reader of a stream, so decompression runs beside the scans.
func (p *pipeline[S]) split(ctx context.Context) {
	defer close(p.work)
	own := make(chan struct{}, ownSeats)
	for startGuessed := true; ; {
		next, err := receive(ctx, p.free)
		if err != nil || !next.takeSeat(ctx, own) {
			return
		}
		next.state = *p.proven.Load()
		endGuessed := p.splitter.next(&next.span, func(window []byte) int {
			if p.inLongRecord.Load() {
				return -1 // any guess would be wrong
			}
			return p.job.Boundary(window, next.state)
		})
		next.guessed, startGuessed = startGuessed && endGuessed, endGuessed
		ended := next.last || next.err != nil
		p.ordered <- next
		p.work <- next
		if ended {
			return
		}
	}
}

func (p *pipeline[S]) scan(ctx context.Context) {
	for next := range p.work {
		if ctx.Err() != nil {
			return
		}
		p.splitter.fill(&next.span)
		if next.guessed && next.err == nil {
			p.guess(next)
		}
		next.done <- struct{}{}
		runtime.Gosched() // the commit goes first, while this core still has the scanner in its cache
	}
}

func (p *pipeline[S]) guess(next *piece[S]) {
	select {
	case next.scanner = <-p.rested:
	default:
		next.scanner = p.job.NewScanner()
	}
	var err error
	next.result, err = next.scanner.Scan(Chunk[S]{Data: next.data, State: next.state, Last: next.last, Line: 1, Limit: math.MaxInt64})
	next.scanned = err == nil && next.result.Bytes == len(next.data)
	if !next.scanned {
		next.scanner = nil
	}
}

func (p *pipeline[S]) commit(ctx context.Context, seq *sequence[S]) error {
	for {
		next, err := receive(ctx, p.ordered)
		if err != nil {
			return err
		}
		if _, err := receive(ctx, next.done); err != nil {
			return err
		}
		if err := seq.take(next); err != nil || next.last || seq.total.Partial {
			return err
		}
		p.proven.Store(new(seq.total.State))
		p.inLongRecord.Store(len(seq.pending) > longRecordChunks*p.job.Size)
		if next.scanner != nil {
			p.rested <- next.scanner
			next.scanner = nil
		}
		next.leaveSeat()
		p.free <- next
	}
}

func receive[T any](ctx context.Context, from <-chan T) (value T, err error) {
	select {
	case value = <-from:
	case <-ctx.Done():
	}
	return value, ctx.Err()
}
