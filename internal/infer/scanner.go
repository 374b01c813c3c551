package infer

import (
	"context"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/source"
)

// Scanner reads files. It is safe for concurrent use, and bounds the work of all its callers together.
type Scanner struct {
	// Progress, if set before the first scan, counts what has been read.
	Progress *Progress
	// Warehouse, if set before the first scan, reads the staged files that are not read here.
	Warehouse Warehouse

	resolver      source.Resolver
	cache         *cache
	local, remote *semaphore.Weighted
}

// NewScanner returns a Scanner that reads each file once, however many callers name it.
func NewScanner(resolver source.Resolver) *Scanner {
	resolver.Kept = &source.Kept{}
	return &Scanner{
		resolver: resolver,
		cache:    newCache(),
		local:    semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0))),
		remote:   semaphore.NewWeighted(source.ParallelSmallReads),
	}
}

// Forgetful makes the Scanner keep nothing, for a process that infers only once.
func (s *Scanner) Forgetful() *Scanner {
	s.cache, s.resolver.Kept = nil, nil
	return s
}

// Scanned is one file's evidence, which callers share and must not change, or its fault.
type Scanned struct {
	File *evidence.File
	Err  error
	// unshared means that no cache holds File.
	unshared bool
}

// release hands the evidence's memory to later scans, if nobody else has it.
func (s Scanned) release() {
	if s.unshared && s.Err == nil {
		s.File.Records.Recycle()
	}
}

// ScanFiles reads the files in parallel, and returns a result for each.
func (s *Scanner) ScanFiles(ctx context.Context, files []source.File, opts format.Options) []Scanned {
	results := make([]Scanned, 0, len(files))
	for scanned := range s.scanWith(ctx, "", files, opts) {
		results = append(results, scanned)
	}
	return results
}

// ScanEach is ScanFiles in constant memory. A result holds only until the next is asked for.
func (s *Scanner) ScanEach(ctx context.Context, files []source.File, opts format.Options) iter.Seq2[int, Scanned] {
	return func(yield func(int, Scanned) bool) {
		i := 0
		for scanned := range s.scanWith(ctx, "", files, opts) {
			if !yield(i, scanned) {
				return
			}
			scanned.release()
			i++
		}
	}
}

// scanInOrder reads the files in parallel and yields their results in order, running only a
// little ahead, so that memory does not grow with the number of files.
func (s *Scanner) scanInOrder(ctx context.Context, files []source.File, opts format.Options) iter.Seq[Scanned] {
	return func(yield func(Scanned) bool) {
		parallelism := max(parallelismFor(files[0]), parallelismFor(files[len(files)-1]))
		lead := min(len(files), leadFor(files[0], parallelism))
		ctx, cancel := context.WithCancel(ctx)
		var workers sync.WaitGroup
		defer workers.Wait()
		defer cancel()

		results := make([]chan Scanned, lead)
		for i := range results {
			results[i] = make(chan Scanned, 1)
		}
		permits := make(chan struct{}, lead)
		defer close(permits)
		for range lead {
			permits <- struct{}{}
		}
		var next atomic.Int64
		q := newQuestion(opts)
		for range min(lead, parallelism) {
			workers.Go(func() {
				for range permits {
					i := int(next.Add(1) - 1)
					if i >= len(files) {
						return
					}
					results[i%lead] <- s.scan(ctx, files[i], q)
				}
			})
		}
		for i := range files {
			if !yield(<-results[i%lead]) {
				return
			}
			select {
			case permits <- struct{}{}:
			default:
			}
		}
	}
}

// Files up to this size cost little to hold, and a remote one is mostly waited for.
const smallFile = 32 << 10

func parallelismFor(file source.File) int {
	switch _, isLocal := file.LocalPath(); {
	case isLocal:
		return runtime.GOMAXPROCS(0)
	case file.Size <= smallFile:
		return source.ParallelSmallReads
	}
	return source.ParallelReads
}

// leadFor is how many results may wait. Small files need more, to keep the workers busy.
func leadFor(file source.File, parallelism int) int {
	if file.Size <= smallFile {
		return max(32, 2*parallelism)
	}
	return 2 * parallelism
}

// admit waits until the file may be read, and returns what to call afterwards.
func (s *Scanner) admit(ctx context.Context, file source.File) (done func(), err error) {
	slots, weight := s.local, int64(1)
	if _, isLocal := file.LocalPath(); !isLocal {
		slots, weight = s.remote, int64(source.ParallelSmallReads/parallelismFor(file))
	}
	return func() { slots.Release(weight) }, slots.Acquire(ctx, weight)
}

func (s *Scanner) scan(ctx context.Context, file source.File, q question) Scanned {
	result := s.cache.once(file, q, func() Scanned {
		done, err := s.admit(ctx, file)
		if err != nil {
			return Scanned{Err: err}
		}
		defer done()
		scanned, err := s.read(ctx, file, q.Options)
		return Scanned{File: scanned, Err: err, unshared: true}
	})
	if result.Err == nil && result.File.Name != file.Name {
		renamed := *result.File // another caller spelled its path differently
		renamed.Name, result.File = file.Name, &renamed
	}
	return result
}
