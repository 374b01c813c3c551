package load

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"slices"
)

// hashBeginnings visits the hashes that a file would have had at some ascending lengths, before it grew.
// A length of 0 is unknown, as in the first release's entries, so the end of every line is tried.
func hashBeginnings(ctx context.Context, f *file, lengths []int64, visit func(hash string)) error {
	shorter, _ := slices.BinarySearch(lengths, f.Length)
	lengths = lengths[:shorter]
	if len(lengths) > 0 && lengths[0] == 0 {
		lengths = lengths[1:]
		if f.inPlace == "" { // in place, such an entry has only a checksum
			if err := hashLines(ctx, f, visit); err != nil {
				return err
			}
		}
	}
	if len(lengths) == 0 {
		return nil
	}
	opened, err := f.Open(ctx)
	if err != nil {
		return err
	}
	defer opened.Close()
	stream := bufio.NewReader(opened.Stream)
	head, _ := stream.Peek(headOfArray) // a failure shows again below
	isArray := bytes.HasPrefix(bytes.TrimLeft(head, "\ufeff \t\r\n"), []byte("["))
	hasher := newCutHasher(cutsFor(lengths, isArray), func(beginning content) { visit(beginning.Hash) })
	longest := lengths[len(lengths)-1]
	if n, err := copyAll(hasher, io.LimitReader(stream, longest+1)); err != nil || n <= longest {
		return errors.Join(err, changedMeanwhile(f))
	}
	return nil
}

// cutHasher hashes what is written to it, and visits each beginning that is followed by more.
type cutHasher struct {
	sum    hash.Hash
	hashed int64
	cuts   []cut // those still ahead
	visit  func(beginning content)
}

func newCutHasher(cuts []cut, visit func(content)) *cutHasher {
	return &cutHasher{sum: sha256.New(), cuts: cuts, visit: visit}
}

func (h *cutHasher) Write(p []byte) (int, error) {
	rest, end := p, h.hashed+int64(len(p))
	for len(h.cuts) > 0 && h.cuts[0].at < end {
		next := h.cuts[0]
		before := next.at - h.hashed
		h.sum.Write(rest[:before])
		rest, h.hashed, h.cuts = rest[before:], next.at, h.cuts[1:]

		ended, err := h.sum.(hash.Cloner).Clone()
		if err != nil {
			return 0, err
		}
		_, _ = io.WriteString(ended, next.ending) // which a hash never refuses
		h.visit(content{Hash: comparedSum(ended), Length: next.at + int64(len(next.ending))})
	}
	h.sum.Write(rest)
	h.hashed = end
	return len(p), nil
}

func (h *cutHasher) whole() content { return content{Hash: comparedSum(h.sum), Length: h.hashed} }

// cut is a place where a file may once have stopped, and what followed there.
type cut struct {
	at     int64
	ending string
}

// headOfArray is how far into a file the bracket that opens a JSON array is looked for.
const headOfArray = 16

// A JSON array grows before its closing bracket.
var arrayEndings = []string{"]", "]\n", "]\r\n", "\n]", "\n]\n", "\r\n]", "\r\n]\r\n"}

func cutsFor(lengths []int64, isArray bool) (cuts []cut) {
	endings := []string{""}
	if isArray {
		endings = append(endings, arrayEndings...)
	}
	for _, length := range lengths {
		for _, ending := range endings {
			cuts = append(cuts, cut{at: max(0, length-int64(len(ending))), ending: ending})
		}
	}
	slices.SortStableFunc(cuts, func(a, b cut) int { return cmp.Compare(a.at, b.at) })
	return cuts
}

// hashLines visits the hash of a file up to the end of each line.
func hashLines(ctx context.Context, f *file, visit func(hash string)) error {
	opened, err := f.Open(ctx)
	if err != nil {
		return err
	}
	defer opened.Close()
	lines, sum := bufio.NewReader(opened.Stream), sha256.New()
	for {
		part, err := lines.ReadSlice('\n')
		sum.Write(part)
		switch {
		case err == nil:
			visit(comparedSum(sum))
		case errors.Is(err, io.EOF):
			return nil
		case !errors.Is(err, bufio.ErrBufferFull):
			return err
		}
	}
}

func comparedSum(sum hash.Hash) string { return hex.EncodeToString(sum.Sum(nil)[:comparedDigits/2]) }
