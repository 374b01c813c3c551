// Package parquet gathers evidence from a Parquet file's footer: its schema, row counts and statistics.
package parquet

import (
	"bytes"
	"context"
	"encoding/binary"

	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/schema"
	"github.com/apache/thrift/lib/go/thrift"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/format/declared"
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	// trailerSize is the footer's length and the magic.
	trailerSize = 8
)

// The libraries' own messages are not passed on: statistics hold cell values.
var errDamaged error = format.Fault("the Parquet footer is damaged, or uses a type that is too new").Advise("copy or export the file again")

// Scan reads only the footer, where the input allows.
func Scan(ctx context.Context, in format.Input, _ format.Options) (*evidence.File, error) {
	footer, err := readFooter(ctx, in)
	if err != nil {
		return nil, err
	}
	file := &evidence.File{Name: in.Name, Dialect: evidence.Dialect{Type: evidence.Parquet}, Records: &evidence.Node{}}
	if err := describe(ctx, footer, file); err != nil {
		return nil, in.Place(err)
	}
	return file, nil
}

func readFooter(ctx context.Context, in format.Input) ([]byte, error) {
	tail, err := declared.ReadTail(ctx, in)
	if err != nil {
		return nil, err
	}
	trailer, err := tail.Last(min(tail.Size, trailerSize))
	switch {
	case err != nil:
		return nil, err
	case bytes.HasSuffix(trailer, []byte(encryptedMagic)):
		return nil, in.Errorf(0, "the Parquet file is encrypted, which Snowflake cannot load").Advise("export it without encryption")
	case len(trailer) < trailerSize || !bytes.HasSuffix(trailer, []byte(magic)):
		return nil, in.Errorf(0, "the file has no Parquet footer: it is cut off, still being written, or not Parquet")
	}
	length := int64(binary.LittleEndian.Uint32(trailer))
	if length+trailerSize > tail.Size {
		return nil, in.Place(errDamaged)
	}
	footer, err := tail.Last(length + trailerSize)
	if err != nil {
		return nil, err
	}
	return footer[:length], nil
}

func describe(ctx context.Context, footer []byte, file *evidence.File) (err error) {
	defer func() {
		if recover() != nil { // arrow-go panics on a type it does not know
			err = errDamaged
		}
	}()
	meta, root, err := decode(ctx, footer)
	if err != nil {
		return err
	}
	// Some writers leave the file's own total at zero.
	for _, group := range meta.RowGroups {
		if file.Rows += group.NumRows; group.NumRows < 0 || file.Rows < 0 {
			return errDamaged
		}
	}
	file.NullsUncounted = !countsNulls(meta)
	w := walker{meta: meta}
	if _, err := w.object(root, file.Records); err != nil {
		return err
	}
	return declared.CheckColumns(file.Records)
}

// decode does what metadata.NewFileMetaData does, but checks the counts in the footer
// first: that function allocates whatever a damaged one claims.
func decode(ctx context.Context, footer []byte) (*metadata.FileMetaData, *schema.GroupNode, error) {
	meta := &metadata.FileMetaData{}
	allocate(&meta.FileMetaData)
	limits := &thrift.TConfiguration{MaxMessageSize: int32(len(footer))}
	protocol := thrift.NewTCompactProtocolConf(&thrift.TMemoryBuffer{Buffer: bytes.NewBuffer(footer)}, limits)
	if meta.Read(ctx, protocol) != nil {
		return nil, nil, errDamaged
	}
	elements := meta.FileMetaData.Schema
	children := make([]int, len(elements))
	for i, element := range elements {
		children[i] = int(element.GetNumChildren())
		// The format asks a reader to go by the physical type where it does not know the annotation.
		if element.IsSetLogicalType() && element.LogicalType.CountSetFieldsLogicalType() == 0 {
			element.LogicalType = nil
		}
	}
	if err := checkTree(children); err != nil {
		return nil, nil, err
	}
	node, err := schema.FromParquet(elements)
	root, isGroup := node.(*schema.GroupNode)
	if err != nil || !isGroup {
		return nil, nil, errDamaged
	}
	return meta, root, nil
}

// allocate fills a pointer whose type arrow-go keeps internal.
func allocate[T any](pointer **T) { *pointer = new(T) }

// checkTree checks that these counts of children, parents first, make one tree.
func checkTree(children []int) error {
	const groupsPerLevel = 2 // a list or a map takes two
	awaited := []int{1}
	for _, count := range children {
		if len(awaited) == 0 || count < 0 {
			return errDamaged
		}
		awaited[len(awaited)-1]--
		if awaited = append(awaited, count); len(awaited) > groupsPerLevel*(evidence.MaxDepth+1) {
			return declared.ErrTooDeep
		}
		for len(awaited) > 0 && awaited[len(awaited)-1] == 0 {
			awaited = awaited[:len(awaited)-1]
		}
	}
	if len(awaited) > 0 {
		return errDamaged
	}
	return nil
}
