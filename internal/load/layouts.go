package load

import (
	"slices"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/resolve"
)

// layoutParts holds each distinct name and binding of a job's batches once. A batch has only
// their indexes, because a load may have a batch for each of a thousand wide files.
type layoutParts struct {
	keys     []evidence.Key
	keyIndex map[evidence.Key]int32
	// ways has, for each column, its bindings but for their positions.
	ways [][]resolve.Binding
}

// boundColumn is a column's binding in one batch.
type boundColumn struct{ way, position int32 }

func (p *layoutParts) packHeader(header []evidence.Key) []int32 {
	if p.keyIndex == nil {
		p.keyIndex = map[evidence.Key]int32{}
	}
	packed := make([]int32, len(header))
	for i, key := range header {
		index, known := p.keyIndex[key]
		if !known {
			index = int32(len(p.keys))
			p.keys, p.keyIndex[key] = append(p.keys, key), index
		}
		packed[i] = index
	}
	return packed
}

func (p *layoutParts) header(packed []int32) []evidence.Key {
	header := make([]evidence.Key, len(packed))
	for i, index := range packed {
		header[i] = p.keys[index]
	}
	return header
}

func (p *layoutParts) packBindings(bindings []resolve.Binding) []boundColumn {
	if p.ways == nil {
		p.ways = make([][]resolve.Binding, len(bindings))
	}
	packed := make([]boundColumn, len(bindings))
	for column := range bindings {
		packed[column] = p.packBinding(column, &bindings[column])
	}
	return packed
}

func (p *layoutParts) packBinding(column int, binding *resolve.Binding) boundColumn {
	ways, way := p.ways[column], 0
	for way < len(ways) && !isOneWay(&ways[way], binding) {
		way++
	}
	if way == len(ways) {
		p.ways[column] = append(ways, *binding)
	}
	return boundColumn{way: int32(way), position: int32(binding.Position)}
}

func (p *layoutParts) binding(column int, packed boundColumn) resolve.Binding {
	binding := p.ways[column][packed.way]
	binding.Position = int(packed.position)
	return binding
}

func (p *layoutParts) bindings(packed []boundColumn) []resolve.Binding {
	bindings := make([]resolve.Binding, len(packed))
	for column := range packed {
		bindings[column] = p.binding(column, packed[column])
	}
	return bindings
}

// isOneWay reports whether two bindings of a column differ at most in their positions.
func isOneWay(a, b *resolve.Binding) bool {
	sameValues := a.Present == b.Present && a.HasValues == b.HasValues
	return sameValues && haveOneSource(a, b) && a.Reading.Equal(b.Reading)
}

func haveOneSource(a, b *resolve.Binding) bool {
	if a.TakesDefault != b.TakesDefault {
		return false
	}
	return slices.Equal(a.Source, b.Source) && (a.FromPath == nil) == (b.FromPath == nil)
}
