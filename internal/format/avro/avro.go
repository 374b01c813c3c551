// Package avro gathers evidence from an Avro container's schema and block headers, and
// rewrites as JSON lines the files whose values a COPY cannot convert.
package avro

import (
	"context"
	"errors"

	"github.com/twmb/avro"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/format/declared"
)

// Writers such as Kafka Connect allow names that the specification does not.
var anyName = avro.WithLaxNames(nil)

// Scan counts records by their blocks, without unpacking any.
func Scan(ctx context.Context, in format.Input, opts format.Options) (*evidence.File, error) {
	c := newContainer(in)
	file, err := c.describe()
	if err != nil {
		return nil, err
	}
	if file.Rows, file.Partial, err = c.count(ctx, opts.MaxRecords); err != nil {
		return nil, err
	}
	return file, nil
}

func describe(h header, file *evidence.File) error {
	schema, err := avro.Parse(h.schema, anyName)
	if err != nil {
		return errors.New("the Avro schema is not valid: " + err.Error())
	}
	file.NullsUncounted = true
	root := schema.Root()
	w := newWalker(root)
	if err := w.value(root, file.Records, 0); err != nil {
		return err
	}
	if file.Dialect.Rewrite = w.rewrite; h.codec == bzip2Name {
		file.Dialect.Rewrite = "its Avro blocks are compressed with bzip2"
	}
	if h.codec == "" || h.codec == "null" || codecs[h.codec] != nil {
		return declared.CheckColumns(file.Records)
	}
	const useCommonCodec = "export it with deflate, Snappy or zstandard"
	if file.Dialect.Rewrite != "" {
		return format.Fault("the file must be rewritten because %s, but its codec cannot be read here", file.Dialect.Rewrite).Advise(useCommonCodec)
	}
	doubt := finding.Finding{Code: finding.Guessed, Problem: "its Avro blocks use a codec that Snowflake is not known to read"}
	file.Warnings = append(file.Warnings, doubt.Advise("if the load fails, "+useCommonCodec))
	return declared.CheckColumns(file.Records)
}
