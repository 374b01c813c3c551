package cli

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"strconv"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/infer"
	"terraform-provider-inferred/internal/resolve"
)

type command struct {
	request infer.Request
	output  output
	table   string
}

func parse(args []string) (*command, error) {
	cmd := &command{}
	files, err := operands(cmd.flags(), args)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, errors.New("name at least one file, folder, glob or URL")
	}
	cmd.request.Files = files
	return cmd, nil
}

// operands parses the flags before, between and after the other arguments, and returns those.
func operands(flags *flag.FlagSet, args []string) ([]string, error) {
	var found []string
	for len(args) > 0 {
		if err := flags.Parse(args); err != nil {
			return nil, err
		}
		rest := flags.Args()
		if parsed := len(args) - len(rest); len(rest) == 0 || parsed > 0 && args[parsed-1] == "--" {
			return append(found, rest...), nil
		}
		found, args = append(found, rest[0]), rest[1:]
	}
	return found, nil
}

func (cmd *command) flags() *flag.FlagSet {
	flags := flag.NewFlagSet("infer", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	cmd.outputFlags(flags)
	cmd.formatFlags(flags)
	cmd.columnFlags(flags)
	flags.Func("max-files", "read only the newest `N` files", count(func(n int) { cmd.request.MaxFiles = n }))
	flags.Func("max-records-per-file", "read only the first `N` records of each file", count(func(n int) { cmd.request.Format.MaxRecords = int64(n) }))
	flags.BoolFunc("partition-columns", "--partition-columns=false makes no columns of key=value folders", optionalBool(&cmd.request.Format.PartitionColumns))
	flags.StringVar(&cmd.request.Format.PathPattern, "path-pattern", "", "a regular `expression` whose named groups give columns from each file's path")
	flags.Func("engine", "`where` files in a stage are read: local or snowflake", choice(&cmd.request.Engine, infer.Engines))
	return flags
}

func (cmd *command) outputFlags(flags *flag.FlagSet) {
	for name, usage := range map[output]string{
		asJSON:   "print rows, format, columns and warnings as JSON",
		asDDL:    "print CREATE FILE FORMAT and CREATE TABLE",
		asDBT:    "print a sources.yml for dbt",
		asSchema: "print schema_json, to commit for a table's from_schema",
		asSpark:  "print the schema as a Spark DDL string",
	} {
		flags.BoolFunc(string(name), usage, func(string) error {
			if cmd.output != asTable && cmd.output != name {
				return fmt.Errorf("it cannot be combined with --%s", cmd.output)
			}
			cmd.output = name
			return nil
		})
	}
	flags.StringVar(&cmd.table, "table", "", "the table's `name` in --ddl and --dbt-source, alone or as DATABASE.SCHEMA.NAME (default: after the first file)")
}

func (cmd *command) formatFlags(flags *flag.FlagSet) {
	format, conventions := &cmd.request.Format, &cmd.request.Settings
	flags.Func("type", "the files' `type`: csv, json, parquet, avro, orc or xlsx", func(text string) error {
		format.Type = evidence.FileType(strings.ToLower(text))
		return nil
	})
	flags.Func("delimiter", "the `text` between CSV fields; \\t is a tab", func(text string) error {
		format.Delimiter = strings.ReplaceAll(text, `\t`, "\t")
		return nil
	})
	flags.Func("quote", "the `character` around CSV fields; empty for none", func(text string) error {
		format.Quote = &text
		return nil
	})
	flags.StringVar(&format.Escape, "escape", "", "the `character` that escapes a quote inside quotes")
	flags.BoolFunc("header", "the CSV files have a header; --header=false if they have none", optionalBool(&format.Header))
	flags.Func("skip-lines", "skip `N` lines above the header", count(func(n int) { format.SkipLines = &n }))
	flags.Func("skip-after-header", "skip `N` lines below the header; 0 if the first row is data", count(func(n int) { format.SkipAfterHeader = &n }))
	flags.Func("skip-footer", "skip `N` lines at the end; 0 if the last rows are data", count(func(n int) { format.SkipFooter = &n }))
	flags.StringVar(&format.SkipMatching, "skip-matching", "", "leave out the rows whose cells, joined by commas, match a regular `expression`")
	flags.Func("short-rows", "the `outcome` for a row that lacks its last fields: error or pad", choice(&format.ShortRows, evidence.ShortRowChoices))
	flags.BoolVar(&format.KeepWrappers, "keep-wrappers", false, "read MongoDB's $oid, $date and $number wrappers as objects")
	flags.StringVar(&format.Encoding, "encoding", "", "the `name` of the text encoding, such as windows-1252")
	flags.StringVar(&format.Sheet, "sheet", "", "the `name` of the sheet to read in a workbook")
	flags.Func("null-if", "a `text` that means null; repeatable", appendTo(&format.NullIf))
	flags.StringVar(&format.RecordsPath, "records-path", "", "the `path` to the records in a JSON document, such as data.items or *")
	flags.BoolVar(&format.AllowDuplicateKeys, "allow-duplicate-keys", false, "keep the last value of a repeated JSON key")
	flags.StringVar(&conventions.DateFormat, "date-format", "", "the `format` that settles ambiguous dates, such as DD/MM/YYYY")
	flags.StringVar(&conventions.TimestampFormat, "timestamp-format", "", "the `format` that settles ambiguous timestamps")
	flags.StringVar(&conventions.DecimalSeparator, "decimal-separator", "", "the decimal `mark`: . or ,")
}

func (cmd *command) columnFlags(flags *flag.FlagSet) {
	opts := &cmd.request.Settings
	flags.Func("naming", "the `style` of column names: snake, upper or preserve", choice(&opts.Naming, contract.Namings))
	flags.Func("sizing", "the `room` that numbers get: safe or tight", choice(&opts.Sizing, resolve.Sizings))
	flags.Func("layout", "the table's `shape`: columns, variant or both", choice(&opts.Layout, resolve.Layouts))
	flags.Func("exclude", "leave out the fields that match a `pattern`; repeatable", appendTo(&opts.Exclude))
	flags.BoolVar(&opts.AllText, "all-text", false, "make every scalar VARCHAR")
	flags.Func("overrides", "the overrides as `JSON`, such as {\"ID\": {\"source\": \"id\", \"type\": \"VARCHAR\"}}", func(text string) error {
		if err := decode(text, &opts.Overrides); err != nil {
			return err
		}
		for _, override := range opts.Overrides {
			if override.Type != nil {
				if _, err := catalog.ParseType(override.Type.SQL()); err != nil {
					return err
				}
			}
		}
		return nil
	})
	flags.Func("metadata-columns", "the metadata columns as `JSON`, such as {\"file_name\": \"SOURCE_FILE\"}", func(text string) error {
		return decode(text, &opts.Metadata)
	})
}

func decode[T map[string]resolve.Override | resolve.MetadataColumns](text string, target *T) error {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(target)
}

func optionalBool(target **bool) func(string) error {
	return func(text string) error {
		value, err := strconv.ParseBool(text)
		*target = &value
		return err
	}
}

func count(set func(int)) func(string) error {
	return func(text string) error {
		n, err := strconv.Atoi(text)
		if err != nil || n < 0 {
			return errors.New("it must be a whole number, 0 or more")
		}
		set(n)
		return nil
	}
}

func choice[T ~string](target *T, choices []T) func(string) error {
	return func(text string) error {
		for _, choice := range choices {
			if strings.EqualFold(text, string(choice)) {
				*target = choice
				return nil
			}
		}
		return fmt.Errorf("it must be one of %q", choices)
	}
}

func appendTo(list *[]string) func(string) error {
	return func(text string) error {
		*list = append(*list, text)
		return nil
	}
}

func usage() string {
	var text strings.Builder
	text.WriteString("Usage: terraform-provider-inferred infer [flags] FILE...\n" +
		"       terraform-provider-inferred feeds [flags] ROOT    (see feeds --help)\n\n" +
		"Reads every byte of the files, folders, globs or URLs, and prints the columns that a\n" +
		"Snowflake table needs for them. What a flag does not say is detected.\n\n")
	(&command{}).flags().VisitAll(func(f *flag.Flag) {
		value, usage := flag.UnquoteUsage(f)
		fmt.Fprintf(&text, "  --%-28s %s\n", f.Name+" "+strings.ToUpper(value), usage)
	})
	return text.String()
}
