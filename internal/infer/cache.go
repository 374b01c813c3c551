package infer

import (
	"encoding/json"
	"fmt"
	"sync"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/singleflight"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/source"
)

// cachedNodes bounds the cache to some tens of megabytes. Files past it are read again.
const cachedNodes = 120_000

// question is a way to read files, with the keys under which its answers are kept.
type question struct {
	format.Options
	// settings stands for the user's options, and exact for those and what is expected.
	settings, exact string
}

func newQuestion(options format.Options) question {
	settings, _ := json.Marshal(options) // these hold only strings, numbers and booleans
	expected, _ := json.Marshal(options.Expected)
	q := question{Options: options, settings: fmt.Sprint(string(settings), options.MaxRecords, options.SkipMalformed)}
	q.exact = fmt.Sprint(q.settings, xxh3.Hash(expected))
	return q
}

func fileKey(file source.File) string { return file.Location() + "\x00" + file.Version + "\x00" }

// cache holds the evidence of files that were read. A table's first files are read by
// detection and then asked for by its load, under the contract, so an answer serves every
// question that it meets.
type cache struct {
	reading singleflight.Group

	mu      sync.Mutex
	answers map[string][]answer
	nodes   int
}

type answer struct {
	*evidence.File
	exact string
}

func newCache() *cache { return &cache{answers: map[string][]answer{}} }

// once returns what is cached, or else calls scan, which concurrent callers share. A nil cache always scans.
func (c *cache) once(file source.File, q question, scan func() Scanned) Scanned {
	if c == nil {
		return scan()
	}
	scanned, isOwn := false, false
	found, err, shared := c.reading.Do(fileKey(file)+q.exact, func() (any, error) {
		if cached := c.find(file, q); cached != nil {
			return cached, nil
		}
		scanned = true
		result := scan()
		isOwn = !c.keep(file, q, result) && result.unshared
		return result.File, result.Err
	})
	if err != nil && !scanned {
		return c.once(file, q, scan) // it may be only another caller's cancellation
	}
	evidence, _ := found.(*evidence.File)
	return Scanned{File: evidence, Err: err, unshared: isOwn && !shared}
}

func (c *cache) find(file source.File, q question) *evidence.File {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, a := range c.answers[fileKey(file)+q.settings] {
		if a.exact == q.exact || q.Expected != nil && q.Expected.Admits(a.File) {
			return a.File
		}
	}
	return nil
}

func (c *cache) keep(file source.File, q question, result Scanned) (kept bool) {
	if c == nil || result.Err != nil {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	nodes := countNodes(result.File.Records)
	if c.nodes >= roomFor(file, nodes) {
		return false
	}
	key := fileKey(file) + q.settings
	c.answers[key] = append(c.answers[key], answer{result.File, q.exact})
	c.nodes += nodes
	return true
}

// roomFor is less for a file that is smaller than its evidence, and so costs little to read
// again: its bytes are on disk, or have been kept there. One in a stage may cost a query.
func roomFor(file source.File, nodes int) int {
	const bytesPerNode = 500
	if _, staged := file.Staged(); !staged && file.Size < int64(nodes)*bytesPerNode {
		return cachedNodes / 4
	}
	return cachedNodes
}

func countNodes(node *evidence.Node) int {
	if node == nil {
		return 0
	}
	count := 1 + countNodes(node.Element)
	for _, field := range node.Fields {
		count += countNodes(field)
	}
	return count
}
