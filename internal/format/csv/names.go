package csv

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"terraform-provider-inferred/internal/evidence"
)

// names is what follows from the cells of a row, if it is the header. The files of a feed share
// one, since working it out again would cost a wide file as much as several rows.
type names struct {
	cells []string
	// outline has a key for each cell.
	outline func() evidence.Outline
	// loose lists the Loose forms of the cells that could be names, each once.
	loose    func() []string
	areWords func() bool
}

// latestNames has room for the few feeds that are read at one time.
var latestNames [16]atomic.Pointer[names]

// namesOf returns the names of a row of that width. It has no name past the cells.
func namesOf(cells []field, width int) *names {
	cells = cells[:min(len(cells), width)]
	latest := &latestNames[width%len(latestNames)]
	if n := latest.Load(); n != nil && n.are(cells, width) {
		return n
	}
	n := &names{cells: make([]string, width)}
	for i, cell := range cells {
		n.cells[i] = string(cell.text)
	}
	n.outline, n.loose, n.areWords = sync.OnceValue(n.newOutline), sync.OnceValue(n.listLoose), sync.OnceValue(n.checkWords)
	latest.Store(n)
	return n
}

func (n *names) are(cells []field, width int) bool {
	isSame := func(name string, cell field) bool { return name == string(cell.text) }
	isNamed := func(name string) bool { return name != "" }
	return len(n.cells) == width && slices.EqualFunc(n.cells[:len(cells)], cells, isSame) && !slices.ContainsFunc(n.cells[len(cells):], isNamed)
}

func (n *names) newOutline() evidence.Outline {
	keys := make([]evidence.Key, len(n.cells))
	uses := make(map[string]int, len(n.cells))
	for i, cell := range n.cells {
		key := &keys[i]
		key.Name = strings.TrimSpace(cell)
		if uses[key.Name]++; key.Name == "" {
			key.Nth = i + 1
		} else if uses[key.Name] > 1 {
			key.Nth = uses[key.Name]
		}
	}
	return evidence.NewOutline(keys)
}

func (n *names) listLoose() []string {
	loose, listed := make([]string, 0, len(n.cells)), make(map[string]bool, len(n.cells))
	for _, cell := range n.cells {
		if name, ok := looseName([]byte(cell)); ok && !listed[name] {
			loose, listed[name] = append(loose, name), true
		}
	}
	return loose
}

func looseName(text []byte) (loose string, couldBeName bool) {
	if isBlank(text) || len(text) > evidence.MaxNameBytes {
		return "", false
	}
	return evidence.Loose(string(bytes.TrimSpace(text))), true
}

func (n *names) checkWords() bool {
	return !slices.ContainsFunc(n.cells, func(cell string) bool { return kindOf([]byte(cell), nil) != word })
}
