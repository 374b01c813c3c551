//go:build unix

package main

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/sqlgen"
	"terraform-provider-inferred/internal/view"
)

const viewRows, viewRounds = 2_000_000, 3

// viewCase is a view's column over values that DuckDB makes from a row number, i.
type viewCase struct {
	title  string
	to     catalog.Type
	form   view.Form
	values string
}

// Snowflake stores a path of a VARIANT as a typed column of its own, and so does this. There is
// no JSON to parse, which would hide the guard's cost.
var viewCases = []viewCase{
	{"Whole number", catalog.NumberOf(38, 0), view.Variant, "i * 7919"},
	{"Decimal", catalog.NumberOf(38, 9), view.Variant, "(i * 0.37)::DECIMAL(18,2)"},
	{"ISO date", catalog.TypeOf(catalog.Date), view.Variant, "(DATE '2000-01-01' + (i % 9000)::INT)::VARCHAR"},
	{"ISO timestamp", catalog.TypeOf(catalog.TimestampNTZ), view.Variant, "make_timestamp(i * 987654321)::VARCHAR"},
	{"ISO timestamp with an offset", catalog.TypeOf(catalog.TimestampTZ), view.Variant, "make_timestamp(i * 987654321) || '+01:00'"},
	// DuckDB reads text into 38 digits so slowly that no guard would show.
	{"Whole number in a text column", catalog.NumberOf(18, 0), view.Text, "((i - 100000) * 7919)::VARCHAR"},
	{"Decimal in a text column", catalog.NumberOf(18, 9), view.Text, "((i - 100000) * 0.37)::DECIMAL(18,2)::VARCHAR"},
	{"FLOAT", catalog.TypeOf(catalog.Float), view.Variant, "i / 7"},
	{"FLOAT from a whole number", catalog.TypeOf(catalog.Float), view.Variant, "i * 7919"},
	{"FLOAT in a text column", catalog.TypeOf(catalog.Float), view.Text, "printf('%.16g', 1 + i / 7)"},
}

// duckDBPrelude defines the functions of Snowflake that the views use.
const duckDBPrelude = `SET threads = 1; SET autoinstall_known_extensions = false;
CREATE MACRO IFF(c, a, b) AS CASE WHEN c THEN a ELSE b END;
CREATE MACRO TO_VARIANT(v) AS v;
CREATE MACRO STARTSWITH(t, s) AS starts_with(t, s);
CREATE MACRO AS_INTEGER(v) AS CASE WHEN typeof(v) = 'BIGINT' THEN v::BIGINT END;
CREATE MACRO TO_DATE(t, f) AS t::DATE;
CREATE MACRO TO_TIMESTAMP_NTZ(t, f) AS t::TIMESTAMP;
CREATE MACRO TO_TIMESTAMP_TZ(t, f) AS t::TIMESTAMP;`

// toDuckDB rewrites what a macro cannot.
var toDuckDB = strings.NewReplacer(
	"RAW:v", "v", "NUMBER(", "DECIMAL(", "::FLOAT::NUMBER", "::DOUBLE::BIGINT", "::FLOAT", "::DOUBLE", "'would change'", "error('would change')", `""."".`, "",
	"TRY_TO_DECIMAL(V)", "TRY_CAST(V AS BIGINT)", "TRY_TO_DECIMAL(V, 18, 0)", "TRY_CAST(V AS DECIMAL(18,0))", "TRY_TO_DECIMAL(V, 18, 9)", "TRY_CAST(V AS DECIMAL(18,9))",
)

// query returns the provider's own SQL for the column, under an aggregate.
func (c viewCase) query(plain bool) string {
	value := view.Value{Column: "V"}
	if c.form == view.Variant {
		value = view.Value{Column: "RAW", Path: contract.FieldPath(evidence.Key{Name: "v"})}
	}
	sql := sqlgen.ViewQuery(view.Query{
		Table:   catalog.ObjectName{Name: "T"},
		Inputs:  []view.Input{{Name: "X", Part: view.Converted, Value: value, Type: c.to, Form: c.form}},
		Columns: []view.Column{{Name: "X"}},
		Plain:   plain,
	}, false)
	aggregate := "max"
	if !c.to.Family.IsTemporal() {
		aggregate = "sum"
	}
	return fmt.Sprintf("SELECT %s(X) FROM (%s)", aggregate, toDuckDB.Replace(sql))
}

// compareViews prints what a view's guards cost in DuckDB, as a stand-in for a warehouse.
func compareViews(ctx context.Context, peers string) error {
	duckDB, err := installDuckDB(ctx, peers)
	if err != nil {
		return err
	}
	printRow("Column", "Plain CPU", "Guarded CPU", "Ratio")
	fmt.Println("|---" + strings.Repeat("|--:", 3) + "|")
	for _, c := range viewCases {
		plain, guarded, err := c.measure(ctx, duckDB)
		if err != nil {
			return fmt.Errorf("%s: %w", c.title, err)
		}
		printRow(c.title, seconds(plain), seconds(guarded), fmt.Sprintf("%.1f", guarded/plain))
	}
	return nil
}

var cpuClock = regexp.MustCompile(`user ([0-9.]+) sys ([0-9.]+)`)

// measure runs the two queries in turn, and returns the least CPU time of each.
func (c viewCase) measure(ctx context.Context, duckDB string) (plain, guarded float64, err error) {
	table := fmt.Sprintf("CREATE TABLE T AS SELECT %s AS v FROM range(%d) r(i)", c.values, viewRows)
	command := []string{duckDB, "-bail", "-csv", "-c", duckDBPrelude + table, "-c", ".timer on"}
	for range viewRounds {
		command = append(command, "-c", c.query(true), "-c", c.query(false))
	}
	_, output, err := execute(ctx, command...)
	if err != nil {
		return 0, 0, err
	}
	var times [2][]float64
	for i, match := range cpuClock.FindAllStringSubmatch(string(output), -1) {
		user, _ := strconv.ParseFloat(match[1], 64) // the pattern admits only numbers
		system, _ := strconv.ParseFloat(match[2], 64)
		times[i%2] = append(times[i%2], user+system)
	}
	if len(times[1]) != viewRounds {
		return 0, 0, fmt.Errorf("DuckDB printed no times:\n%s", output)
	}
	return slices.Min(times[0]), slices.Min(times[1]), nil
}
