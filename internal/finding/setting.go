package finding

// Setting is the name of an argument that a remedy names.
type Setting string

// The members of format.
const (
	Type               Setting = "type"
	Encoding           Setting = "encoding"
	Delimiter          Setting = "delimiter"
	Quote              Setting = "quote"
	Escape             Setting = "escape"
	Header             Setting = "header"
	SkipLines          Setting = "skip_lines"
	Sheet              Setting = "sheet"
	SkipAfterHeader    Setting = "skip_after_header"
	SkipFooter         Setting = "skip_footer"
	SkipMatching       Setting = "skip_matching"
	ShortRows          Setting = "short_rows"
	KeepWrappers       Setting = "keep_wrappers"
	NullIf             Setting = "null_if"
	DateFormat         Setting = "date_format"
	DecimalSeparator   Setting = "decimal_separator"
	RecordsPath        Setting = "records_path"
	AllowDuplicateKeys Setting = "allow_duplicate_keys"
)

// The other arguments.
const (
	Engine           Setting = "engine"
	Exclude          Setting = "exclude"
	Files            Setting = "files"
	Layout           Setting = "layout"
	MaxFiles         Setting = "max_files"
	OnError          Setting = "on_error"
	Overrides        Setting = "overrides"
	PartitionColumns Setting = "partition_columns"
	PathPattern      Setting = "path_pattern"
	RetypeColumns    Setting = "retype_columns"
)
