package resolve_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/resolve"
)

type typeCase struct {
	values, want string
	// warning is part of the one warning expected, if any.
	warning string
}

var csvCases = []typeCase{
	{"1|-20|0", "NUMBER(38,0)", ""},
	{"20240131|1706695200", "NUMBER(38,0)", ""},
	{strings.Repeat("9", 38), "NUMBER(38,0)", ""},
	{strings.Repeat("9", 39) + "|1", "VARCHAR", ""},
	{"1|2.5|.5", "NUMBER(38,9)", ""},
	{"1.0|2.0", "NUMBER(38,9)", ""},
	{"0.1234567891", "NUMBER(38,18)", ""},
	{"0.1234567890000", "NUMBER(38,9)", ""},
	{"0.1234567890123456789", "NUMBER(38,19)", ""},
	{strings.Repeat("9", 33) + ".25", "NUMBER(38,2)", ""},
	{strings.Repeat("9", 33) + "|0.1234567", "VARCHAR", "38 digits"},
	{"1.5e3|2", "FLOAT", ""},
	{"1E5|2", "FLOAT", ""},
	{"1.5|NaN|-inf", "FLOAT", ""},
	{"1e-3|9007199254740993", "NUMBER(38,9)", ""},
	{"NaN|9007199254740993", "VARCHAR", "FLOAT"},
	{"1E5|2E3", "VARCHAR", ""},
	{"12345|12E45", "VARCHAR", ""},
	{"00417|9200", "VARCHAR", ""},
	{"+14155550100", "VARCHAR", ""},
	{"+44|+1", "VARCHAR", ""},
	{"+4|-1", "NUMBER(38,0)", ""},
	{"10.100.200.250|172.216.100.101", "VARCHAR", ""},
	{"true|FALSE|True", "BOOLEAN", ""},
	{"T|F", "VARCHAR", ""},
	{"yes|no", "VARCHAR", ""},
	{"0|1", "NUMBER(38,0)", ""},
	{"2024-01-31|2024-02-29", "DATE", ""},
	{"2024-01-31|2023-02-29", "VARCHAR", "no valid"},
	{"10:00|9:05:30|23:59:59.5", "TIME", ""},
	{"9:05 PM|11:00 am", "TIME", ""},
	{"2024-01-31|2024-01-31 10:00:00|2024-01-31T10:00:00.123456789", "TIMESTAMP_NTZ", ""},
	{"2024-01-31T10:00:00Z|2024-01-31 10:00:00+09:00|2024-01-31 10:00:00 -0700|2024-01-31 10:00:00+01", "TIMESTAMP_TZ", ""},
	{"2024-01-31 10:00:00 UTC", "TIMESTAMP_TZ", ""},
	{"Wed, 31 Jan 2024 10:00:00 GMT|Wed Jan 31 10:00:00 +0000 2024", "TIMESTAMP_TZ", ""},
	{"2024-01-31T10:00:00Z|2024-01-31T10:00:00", "VARCHAR", "offset"},
	{"2024-01-31T10:00:00.1234567891", "VARCHAR", "nine fraction digits"},
	{"31/01/2024|01/02/2024", "DATE", ""},
	{"1/31/2024 9:05 PM|2/1/2024", "TIMESTAMP_NTZ", ""},
	{"31.01.2024|2024/01/31|31 Jan 2024|Jan 31 2024|January 5, 2024|31-JAN-2024", "DATE", ""},
	{"01/02/2024", "VARCHAR", "date_format"},
	{"31/01/2024|01/31/2024", "VARCHAR", "month first"},
	{"31/01/24", "VARCHAR", "two-digit year"},
	{"1,234|12|1,234,567", "NUMBER(38,0)", ""},
	{"1,234.50|12,34,567.5", "NUMBER(38,9)", ""},
	{"1,5|2,25", "NUMBER(38,9)", ""},
	{"12%|3.5%", "NUMBER(38,9)", ""},
	{"$5|$1,200.00|7", "NUMBER(38,9)", ""},
	{"$5|7%", "VARCHAR", "others in"},
	{"$5|1e-3", "VARCHAR", "exponent"},
	{"(12)|13", "VARCHAR", "parentheses"},
	{"(1,200)|13-", "NUMBER(38,0)", ""},
	{"%20|%41", "VARCHAR", ""},
	{"CAD101|CAD102", "VARCHAR", ""},
	{"CAD-101|CAD-102", "VARCHAR", ""},
	{"PEN - 12|PEN - 13", "VARCHAR", ""},
	{"101-TL|102-TL", "VARCHAR", ""},
	{"CAD -101|CAD-1.50|-5 CAD|5 CAD-", "NUMBER(38,9)", ""},
	{"R1,500.00|R9.50", "NUMBER(38,9)", ""},
	{"$5 USD|$6 CAD", "VARCHAR", "others in"},
	{"€5 USD|€6 USD", "VARCHAR", ""},
	{"4.1|4.10", "VARCHAR", "last zero"},
	{"10.10.2031", "DATE", ""},
	{"20240131|20240201", "NUMBER(38,0)", "YYYYMMDD"},
	{"3 kg|4 kg", "VARCHAR", "unit"},
	{"1|NA|n/a|Null|\\N|", "NUMBER(38,0)", ""},
	{"NA|DE", "VARCHAR", ""},
	{"NA|", "VARCHAR", ""},
	{" 1|2 ", "NUMBER(38,0)", ""},
	{"1|2|-|4", "VARCHAR", "null_if"},
	{"1|true", "VARCHAR", ""},
}

var semicolonCases = []typeCase{
	{"1,5|2", "NUMBER(38,9)", ""},
	{"1.234,5|1.234", "NUMBER(38,9)", ""},
	{"1.234.567|1.234", "NUMBER(38,0)", ""},
	{"1 234,5|12", "NUMBER(38,9)", ""},
	{"1'234|12", "NUMBER(38,0)", ""},
	{"1.5|1.234", "NUMBER(38,9)", ""},
	{"1,234|12", "VARCHAR", "decimal_separator"},
	{"1.234|12", "VARCHAR", "decimal_separator"},
	{"1,5|1.5", "NUMBER(38,9)", ""},
	{"1,5|1.5|1,234", "VARCHAR", "decimal comma"},
	{"--|$5.00", "NUMBER(38,9)", ""},
	{"—|5|6|7", "VARCHAR", `"—"`},
	{"12.50 CR|3.00 DR", "VARCHAR", `format = "DR=-"`},
	{"R 12|R 14", "VARCHAR", ""},
	{"R10.13|R53.83", "VARCHAR", "part of a code"},
	{"PHP 7.4|PHP 8.1", "VARCHAR", "part of a code"},
	{"PHP 7.40|PHP 180.10", "NUMBER(38,9)", ""},
	{"S/101|S/102", "VARCHAR", ""},
	{"RM 101|RM 102", "VARCHAR", ""},
	{"31 avril 2024", "VARCHAR", ""},
}

var jsonCases = []typeCase{
	{`1|null`, "NUMBER(38,0)", ""},
	{`1|2.5`, "NUMBER(38,9)", ""},
	{`1E5`, "FLOAT", ""},
	{`1.5e-3|"word"|"other"`, "VARCHAR", ""},
	{`6.223015277861142e-61|"word"|"other"`, "VARIANT", ""},
	{`1.234567890123456e-3|12345678901234567890`, "VARIANT", ""},
	{`"123"|"45"`, "VARCHAR", ""},
	{`"true"`, "VARCHAR", ""},
	{`1|"2"`, "VARCHAR", ""},
	{`1|""|"N/A"`, "NUMBER(38,0)", ""},
	{`1|true`, "VARCHAR", ""},
	{`"2024-01-31"|null`, "DATE", ""},
	{`[1]|[]`, "ARRAY", ""},
	{`{"a":1}|null`, "OBJECT", ""},
	{`{"a":1}|[1]`, "VARIANT", ""},
	{`{"a":1}|""`, "VARIANT", ""},
	{`null`, "VARCHAR", ""},
}

func eachTypeCase(t *testing.T, check func(t *testing.T, c typeCase, write func(values string) string)) {
	t.Helper()
	for _, group := range []struct {
		cases []typeCase
		write func(string) string
	}{
		{csvCases, func(values string) string { return column(",", values) }},
		{semicolonCases, func(values string) string { return column(";", values) }},
		{jsonCases, field},
	} {
		for _, c := range group.cases {
			t.Run(c.values, func(t *testing.T) { check(t, c, group.write) })
		}
	}
}

func TestTypes(t *testing.T) {
	eachTypeCase(t, func(t *testing.T, c typeCase, write func(string) string) {
		result := resolved(t, resolve.Settings{}, resolve.Input{}, write(c.values))
		m, warnings := result.Contract, result.Warnings.Texts()
		equal(t, m.Columns[1].Type.String(), c.want)
		equal(t, len(warnings) > 0, c.warning != "")
		mentions(t, strings.Join(warnings, "\n"), c.warning)
	})
}

func TestInferredTypesFitTheirOwnFiles(t *testing.T) {
	eachTypeCase(t, func(t *testing.T, c typeCase, write func(string) string) {
		for _, sizing := range resolve.Sizings {
			opts := resolve.Settings{Sizing: sizing}
			first := build(t, opts, resolve.Input{}, write(c.values))
			if _, misfits := resolve.Fit(first, scan(t, "again", write(c.values))); len(misfits) > 0 {
				t.Errorf("the file does not load: %v", misfits)
			}
			second := build(t, opts, after(t, first), write(c.values))
			equal(t, contract.Ref{Contract: second}.Encode(), contract.Ref{Contract: first}.Encode())
		}
	})
}

func TestOrderOfRowsAndFilesNeverChangesAType(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var pool []string
	for _, c := range csvCases {
		if c.warning != "last zero" && c.values != "1,5|2,25" { // twins and decimal marks are each file's own
			pool = append(pool, strings.Split(c.values, "|")...)
		}
	}
	for range 1500 {
		start := random.IntN(len(pool) - 4)
		values := []string{pool[start], pool[start+1], pool[start+random.IntN(4)], pool[start+random.IntN(4)]}
		want := summary(build(t, resolve.Settings{}, resolve.Input{}, column(",", strings.Join(values, "|"))))
		random.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
		cut := 1 + random.IntN(3)
		got := summary(build(t, resolve.Settings{}, resolve.Input{}, column(",", strings.Join(values[:cut], "|")), column(",", strings.Join(values[cut:], "|"))))
		if got != want {
			t.Fatalf("%q gives %s or %s", values, got, want)
		}
	}
}

func TestSchemaJSONGivesTheSameContract(t *testing.T) {
	eachTypeCase(t, func(t *testing.T, c typeCase, write func(string) string) {
		opts := resolve.Settings{Naming: contract.Preserve, Layout: resolve.Both}
		sample, decodedOpts, err := resolve.DecodeSchema(resolve.EncodeSchema(sampleOf(t, write(c.values)), opts))
		if err != nil {
			t.Fatal(err)
		}
		m := fresh(t, sample, decodedOpts)
		equal(t, contract.Ref{Contract: m}.Encode(), contract.Ref{Contract: build(t, opts, resolve.Input{}, write(c.values))}.Encode())
	})
}

func TestSettings(t *testing.T) {
	for _, c := range []struct {
		opts       resolve.Settings
		file, want string
	}{
		{resolve.Settings{Sizing: resolve.Tight}, column(",", "1.5|22.25"), "NUMBER(4,2)"},
		{resolve.Settings{Sizing: resolve.Tight}, column(",", "1.000"), "NUMBER(4,3)"},
		{resolve.Settings{Sizing: resolve.Tight}, column(",", "-30"), "NUMBER(2,0)"},
		{resolve.Settings{AllText: true}, field("1"), "VARCHAR"},
		{resolve.Settings{AllText: true}, field("[1]"), "ARRAY"},
		{resolve.Settings{Conventions: contract.Conventions{DateFormat: "dd/mm/yyyy"}}, column(",", "01/02/2024"), "DATE"},
		{resolve.Settings{Conventions: contract.Conventions{DateFormat: "MM/DD/YY"}}, column(",", "1/2/24"), "DATE"},
		{resolve.Settings{Conventions: contract.Conventions{DateFormat: "MM/DD/YYYY"}}, column(",", "31/01/2024"), "VARCHAR"},
		{resolve.Settings{Conventions: contract.Conventions{DecimalSeparator: ","}}, column(",", "1,5"), "NUMBER(38,9)"},
		{resolve.Settings{Conventions: contract.Conventions{DecimalSeparator: ","}}, column(";", "1.234"), "NUMBER(38,0)"},
		{resolve.Settings{Conventions: contract.Conventions{DecimalSeparator: "."}}, column(";", "1.234"), "NUMBER(38,9)"},
		{resolve.Settings{}, "k;v\n1,5;1.234\n", "NUMBER(38,0)"},
		{resolve.Settings{}, "k;v\n1.5;1,234\n", "NUMBER(38,0)"},
		{resolve.Settings{}, "k;v\n1,5;1,234\n", "NUMBER(38,9)"},
	} {
		t.Run(c.file, func(t *testing.T) {
			equal(t, build(t, c.opts, resolve.Input{}, c.file).Columns[1].Type.String(), c.want)
		})
	}
}

func TestTwinsAreFoundAmongManyRows(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	values := []string{"318.10"}
	for i := range 50_000 {
		values = append(values, fmt.Sprintf("%d.%d", i%1000, 1+i/1000%9))
	}
	for range 3 {
		random.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
		equal(t, summary(build(t, resolve.Settings{}, resolve.Input{}, column(",", strings.Join(values, "|")))), "K<k VARCHAR, V<v VARCHAR")
	}
}

func TestAdviceNeverErasesData(t *testing.T) {
	for _, stray := range []string{"(123.45", "24:10:00", "$1.2.3", "3 kg"} {
		file := column(",", "1|2|3|4|-|"+stray)
		first := resolved(t, resolve.Settings{}, resolve.Input{}, file)
		later := resolved(t, resolve.Settings{}, after(t, build(t, resolve.Settings{}, resolve.Input{}, column(",", "1"))), file)
		said := strings.Join(append(first.Warnings, resolve.Findings(later.Misfits)...).Texts(), "\n")
		mentions(t, said, "kept as VARCHAR", "does not fit")
		if strings.Contains(said, "null_if") {
			t.Errorf("%s gives %s", stray, said)
		}
	}
}
