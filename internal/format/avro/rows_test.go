package avro

import (
	"bytes"
	"testing"

	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"terraform-provider-inferred/internal/format"
)

func rowsOf(t *testing.T, content []byte) []byte {
	t.Helper()
	var rows bytes.Buffer
	if err := WriteRows(t.Context(), format.Input{Stream: bytes.NewReader(content)}, &rows); err != nil {
		t.Fatal(err)
	}
	return rows.Bytes()
}

func TestRowsDoNotDependOnBlocks(t *testing.T) {
	want := rowsOf(t, write(t, `"long"`, 1, 2, 3))
	schema := avro.MustParse(`{"type": "record", "doc": "Saved again.", "name": "ns.Row", "fields": [{"name": "a", "type": "long"}]}`)
	for name, options := range map[string][]ocf.WriterOpt{
		"null":      nil,
		"deflate":   {ocf.WithCodec(ocf.DeflateCodec(1))},
		"zstandard": {ocf.WithCodec(ocf.MustZstdCodec(nil, nil))},
	} {
		var content bytes.Buffer
		w, err := ocf.NewWriter(&content, schema, options...)
		for n := 1; n <= 4 && err == nil; n++ {
			err = w.Encode(map[string]int{"a": n})
		}
		if err != nil || w.Close() != nil {
			t.Fatal(name, err)
		}
		if added, begins := bytes.CutPrefix(rowsOf(t, content.Bytes()), want); !begins || len(added) != 1 {
			t.Errorf("%s: the rows are not the old ones and one more", name)
		}
	}
}

func TestTheSameBytesAtAnotherScaleAreOtherRows(t *testing.T) {
	if bytes.Equal(rowsOf(t, write(t, decimal(5, 1), exactly("1.5"))), rowsOf(t, write(t, decimal(5, 2), exactly("0.15")))) {
		t.Error("1.5 and 0.15 are the same")
	}
}
