package contract

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/startup"
)

// Objects names the Snowflake objects that a contract belongs to.
type Objects struct {
	Table catalog.ObjectName `json:"table"`
	// Stage and FileFormat are nil when the table has none.
	Stage      *catalog.ObjectName `json:"stage,omitempty"`
	StageURL   string              `json:"stage_url,omitempty"` // empty for an internal stage
	FileFormat *catalog.ObjectName `json:"file_format,omitempty"`
	// Ledger is the table in which loads record their files. It exists once one has run.
	Ledger catalog.ObjectName `json:"ledger"`
	// External means that the table reads its files where they lie, and takes no load.
	External bool `json:"external,omitempty"`
	// SchemaEvolution mirrors the table's setting.
	SchemaEvolution bool `json:"schema_evolution,omitempty"`
	// Unmapped names the table's columns that nothing fills, such as those that a retype left.
	Unmapped []string `json:"unmapped,omitempty"`
	// Masked names the columns that are known to be masked, and MaskedByTag says that a tag masks some.
	Masked      []string `json:"masked,omitempty"`
	MaskedByTag bool     `json:"masked_by_tag,omitempty"`
	// BarringKey is an expression in the clustering key under which Snowflake copies no CSV file into the table.
	BarringKey string `json:"barring_key,omitempty"`
}

// CheckClustering says why the table's clustering key keeps COPY from loading its files, if it does.
func (o Objects) CheckClustering() error {
	if o.BarringKey == "" {
		return nil
	}
	return fmt.Errorf("the table is clustered by %s, and Snowflake copies no CSV file into such a table; set cluster_by on it to plain columns", o.BarringKey)
}

// DefaultLedger names a table's ledger when the configuration does not.
func DefaultLedger(table catalog.ObjectName) catalog.ObjectName {
	return table.Sibling(table.Name + "_LOADS")
}

// Ref is what a table hands to loads, views and pipes.
type Ref struct {
	Objects
	Contract
	// OnError is the default of the table's loads.
	OnError OnError `json:"on_error"`
}

// A ref is its version and its JSON, compressed. Terraform would print plain JSON a member
// a line, which is most of a plan and nothing that a reviewer needs.
const refVersion = 2

var refSyntax = startup.Regexp(`^v(\d{1,4}):`)

// Encode writes the ref as one line of text.
func (r Ref) Encode() string {
	var packed bytes.Buffer
	compressor, _ := zlib.NewWriterLevel(&packed, zlib.DefaultCompression) // fails only for a bad level
	_, _ = compressor.Write(r.json())                                      // a buffer takes everything
	_ = compressor.Close()
	return fmt.Sprintf("v%d:%s", refVersion, base64.RawURLEncoding.EncodeToString(packed.Bytes()))
}

// Equal reports whether two refs say the same, however they were encoded.
func (r Ref) Equal(other Ref) bool { return bytes.Equal(r.json(), other.json()) }

func (r Ref) json() []byte {
	text, err := json.Marshal(r)
	if err != nil {
		panic(err) // these types hold nothing that JSON cannot
	}
	return text
}

var errNoRef = errors.New("this is not a table's ref; write table = inferred_table.<name>.ref")

// DecodeRef reads what Encode wrote, in this version or an earlier one.
func DecodeRef(text string) (Ref, error) {
	decode := decodeCurrent
	if IsVersion1(text) {
		decode = decodeVersion1
	}
	ref, err := decode(strings.TrimSpace(text))
	if err != nil {
		return Ref{}, err
	}
	for _, column := range ref.Columns {
		if column.Role == FromField && len(column.Source) == 0 {
			return Ref{}, fmt.Errorf("the ref's column %s has no source", column.Name)
		}
	}
	return ref, nil
}

func decodeCurrent(text string) (Ref, error) {
	match := refSyntax().FindStringSubmatch(text)
	if match == nil {
		return Ref{}, errNoRef
	}
	if match[1] != strconv.Itoa(refVersion) {
		return Ref{}, fmt.Errorf("the ref has version %s, which a newer provider wrote; upgrade the provider", match[1])
	}
	var ref Ref
	unpacked, err := zlib.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(text[len(match[0]):])))
	if err != nil || json.NewDecoder(unpacked).Decode(&ref) != nil {
		return Ref{}, errNoRef
	}
	return ref, nil
}
