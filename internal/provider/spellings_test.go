package provider_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-inferred/internal/acctest"
)

// spelled is a column's values, as they are written and as they load. Both lists are joined by |.
type spelled struct{ written, want, format string }

var spelledColumns = []spelled{
	{written: "kr. 1.300,50|-2,25 kr.|kr 7", want: "1300.50|-2.25|7.00"},
	{written: "Rs.500|Rs. 1,20,000.75|(Rs 2.50)", want: "500.00|120000.75|-2.50"},
	{written: "R 300.00|-R1,200.50|R 1 000.25", want: "300.00|-1200.50|1000.25"},
	{written: "R0,99|R1 200,50|-R5,00", want: "0.99|1200.50|-5.00"},
	{written: "$1,200.50 USD|-$3.00 USD|($7.25 USD)", want: "1200.50|-3.00|-7.25"},
	{written: "1 290 Ft|–350 Ft|0 Ft", want: "1290.00|-350.00|0.00"},
	{written: "100,50 руб.|2 руб|руб. -", want: "100.50|2.00|0.00"},
	{written: "$5.25|--| -- ", want: "5.25||"},
	{written: "5.25|--|N/A", want: "5.25||"},
	{written: "-1,5|2.25|1.234.567", want: "-1.50|2.25|1234567.00"},
	{written: "€1.234,50|(€1,234.25)|€1,234,567", want: "1234.50|-1234.25|1234567.00"},
	{written: "1,200.50 CR|3.00Dr.|4", want: "1200.50|-3.00|4.00", format: "DR=-"},
	{written: "R 1,200.50 Cr|R3.00 DR|R 4.00", want: "1200.50|-3.00|4.00", format: "DR=-"},
	{written: "5.50 IDR cr|3.25 IDR DR|4 IDR", want: "-5.50|3.25|4.00", format: "cr=-"},

	{written: "2031.03.14.|2031. 3. 15.|2031년 3월 16일", want: "2031-03-14|2031-03-15|2031-03-16"},
	{written: "March 1st, 2031|22nd Mar 2031|Mar 3, 2031", want: "2031-03-01|2031-03-22|2031-03-03"},
	{written: "14 FÉVR. 2031|1 juillet 2031|2 juin 2031", want: "2031-02-14|2031-07-01|2031-06-02"},
	{written: "14. März 2031|15. Januar 2031|16. Nov 2031", want: "2031-03-14|2031-01-15|2031-11-16"},
	{written: "14 de março de 2031|15-okt-2031|16-déc.-2031", want: "2031-03-14|2031-10-15|2031-12-16"},
	{written: "14-mrt-31|15-mei-31|16-jan-31", want: "2031-03-14|2031-05-15|2031-01-16", format: "DD-MONTH-YY"},
	{written: "2031-03-14;10:00|14.03.2031 / 11:00|2031-03-14 12:00", want: "2031-03-14 10:00|2031-03-14 11:00|2031-03-14 12:00"},
	{
		written: "2031-03-14 10:00 GMT+1|2031-03-14 10:00 GMT-10|2031-03-14 10:00 UTC-3:30",
		want:    "2031-03-14 10:00 +01:00|2031-03-14 10:00 -10:00|2031-03-14 10:00 -03:30",
	},
	{
		written: "Fri Mar 14 2031 10:00:00 GMT+0530|2031-03-14 10:00:00 +0000 UTC|2031-03-14 10:00 GMT",
		want:    "2031-03-14 10:00 +05:30|2031-03-14 10:00 +00:00|2031-03-14 10:00 +00:00",
	},
}

// shown is the SQL that prints a column as its first wanted value is written.
func (s spelled) shown(column string) string {
	first, _, _ := strings.Cut(s.want, "|")
	switch {
	case strings.Contains(first, "."):
		return fmt.Sprintf("IFF(IS_DECIMAL(TO_VARIANT(%[1]s)), %[1]s::NUMBER(12,2)::VARCHAR, NULL)", column)
	case len(first) == len("2031-03-14"):
		return fmt.Sprintf("TO_VARCHAR(%s, 'YYYY-MM-DD')", column)
	case len(first) == len("2031-03-14 10:00"):
		return fmt.Sprintf("TO_VARCHAR(%s, 'YYYY-MM-DD HH24:MI')", column)
	}
	return fmt.Sprintf("TO_VARCHAR(%s, 'YYYY-MM-DD HH24:MI TZH:TZM')", column)
}

// The load converts values that it has checked, and the pipe guards those that nobody has.
func TestAccSpellingsLoadTheirValues(t *testing.T) {
	t.Parallel()
	h := acctest.New(t)
	h.SandboxOnly()
	lines, overrides := make([][]string, 3), ""
	for i, column := range spelledColumns {
		for line, cell := range strings.Split(column.written, "|") {
			lines[line] = append(lines[line], `"`+cell+`"`)
		}
		if column.format != "" {
			overrides += fmt.Sprintf("C%d = { format = %q }\n", i+1, column.format)
		}
	}
	var file strings.Builder
	for _, cells := range lines {
		file.WriteString(strings.Join(cells, ";") + "\n")
	}
	text := file.String()
	h.Write("in.csv", text)
	cli := h.CLI(`
		resource "inferred_table" "t" {
			for_each  = toset(["LOADED", "T"])
			database  = local.database
			schema    = local.schema
			name      = each.key
			files     = ["in.csv"]
			format    = { header = false }
			overrides = {` + "\n" + overrides + `}
		}
		resource "inferred_load" "l" {
			table = inferred_table.t["LOADED"].ref
			files = ["in.csv"]
		}
		resource "inferred_pipe" "p" {
			name       = "P"
			table      = inferred_table.t["T"].ref
			allow_loss = true
		}`)
	cli.Apply()
	cli.Plan(0)
	arrive(t, h, "in.csv", text, 3)
	for i, column := range spelledColumns {
		want := strings.Split(column.want, "|")
		slices.Sort(want)
		for _, table := range []string{"LOADED", "T"} {
			wantSelected(t, h, fmt.Sprintf("SELECT NVL(%s, '') AS V FROM {schema}.%s", column.shown(fmt.Sprint("C", i+1)), table), want...)
		}
	}
}

func TestAccSubtotalsAreLeftOutAsAdvised(t *testing.T) {
	t.Parallel()
	h := acctest.New(t)
	h.Write("1.csv", "area,item,n\nEast,a,10\nEast,b,25\nEast Total,,35\nWest,Total Wine,11\nWest,d,12\nWest Total,,23\n")
	const config = `
		resource "inferred_table" "t" {
			database = local.database
			schema   = local.schema
			name     = "T"
			files    = ["*.csv"]
			format   = { %s }
		}
		resource "inferred_load" "l" {
			table = inferred_table.t.ref
			files = ["*.csv"]
		}`
	const advised = `skip_matching = "(?i)(total):?,,"`
	cli := h.CLI(fmt.Sprintf(config, ""))
	wantOutput(t, cli.Plan(1), advised)

	cli = h.CLI(fmt.Sprintf(config, advised))
	cli.Apply()
	h.Write("2.csv", "area;item;n\nNorth;e;1\nNorth Total;;1\n")
	cli.Apply()
	cli.Plan(0)
	wantSelected(t, h, "SELECT ITEM AS V FROM {schema}.T", "Total Wine", "a", "b", "d", "e")
}
