package avro

import (
	"context"
	"fmt"
	"io"

	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/format"
)

// WriteRows writes the schema, and then the records as they are encoded. That leaves out what
// differs each time a file is saved, its blocks and their markers, and decodes no record.
func WriteRows(ctx context.Context, in format.Input, w io.Writer) error {
	c := newContainer(in)
	header, err := c.header()
	if err != nil {
		return err
	}
	schema, err := avro.Parse(header.schema, anyName)
	if err != nil {
		return c.damaged()
	}
	if _, err := fmt.Fprintln(w, string(schema.Canonical()), newWalker(schema.Root()).logicalTypes); err != nil {
		return err
	}
	var codec ocf.Codec // without one, blocks are written as they are stored
	if newCodec := codecs[header.codec]; newCodec != nil {
		codec = newCodec()
		defer codec.Close()
	}
	for c.hasBlock() {
		c.size(maxInBlock)
		block := []byte(c.text(c.size(evidence.MaxRecordBytes)))
		c.endBlock(ctx)
		if c.failure != nil {
			break
		}
		if codec != nil {
			if block, err = codec.(ocf.BoundedDecompressor).DecompressBounded(block, evidence.MaxRecordBytes); err != nil {
				return c.damaged()
			}
		}
		if _, err := w.Write(block); err != nil {
			return err
		}
	}
	return c.failure
}
