package feedtest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-inferred/internal/acctest"
)

const twoRows = "A=x B=1⏎A=y B=2"

var exports = map[string][]step{
	"totals and a repeated header are left out": {
		{files: arrive("a,b\nx,1\ny,2\nTotal,3\n"), rows: twoRows, warns: "left out as totals"},
		{files: arrive("a,b\nz,3\n\ufeffa,b\nz,4\n"), rows: twoRows + "⏎A=z B=3⏎A=z B=4", warns: "repeats the header"},
	},
	"suspected totals stop until they are called data": {
		{files: arrive("a,b\nx,1\ny,2\n")},
		{files: arrive("a,b\nx,1\ny,2\nTotal,4\n"), stops: says("line 4", "skip_footer = 1", "skip_footer = 0")},
		{table: `"format": {"skip_footer": 0}`, rows: "A=Total B=4⏎A=x B=1⏎A=x B=1⏎A=y B=2⏎A=y B=2"},
	},
	"a footer, which a later file lacks": {
		{files: arrive("a;b\nx;1\ny;2\nSource: a ministry\n"), stops: says("skip_footer = 1")},
		{table: `"format": {"skip_footer": 1}`, rows: twoRows},
		{files: arrive("a;b\nz;3\nz;4\n"), rows: twoRows + "⏎A=z B=3⏎A=z B=4", warns: "in spite of skip_footer"},
	},
	"a footer, which one of the first files lacks": {
		{table: `"format": {"skip_footer": 1}`, files: arrive("a,b\nx,1\n", "a,b\ny,2\nSource: a ministry\n"), rows: twoRows},
	},
	"a footer that looks like data": {
		{table: `"format": {"skip_footer": 1}`, files: arrive("a,b\nx,1\nend,1\n"), rows: "A=x B=1", warns: "looks like a row of data"},
		{archive: true, files: arrive("a,b\ny,2\nend,1\n"), rows: twoRows},
	},
	"rows that omit their last fields": {
		{files: arrive("a,b,c\nx,1\ny,2,z\n"), stops: says("short_rows")},
		{table: `"format": {"short_rows": "pad"}`, rows: twoRows + " C=z"},
	},
	"units": {
		{files: arrive("a,b\n,(kg)\nx,1\ny,2\n"), stops: says("skip_after_header = 1")},
		{table: `"format": {"skip_after_header": 1}`, rows: twoRows},
	},
	"padded titles with tabs": {
		{files: arrive(paddedTitles()), rows: "A=7 B=1 C=x"},
	},
	"a tab after a quote": {
		{files: arrive("id,amount,cur\n1,\"-1,099.14\"\t,CNY\n"), rows: "AMOUNT=-1099.14 CUR=CNY ID=1"},
	},
	"a log of one line": {
		{files: arrive(`2031-03-14T08:00:01Z 192.0.2.1 200 "zq7secret (X11; Linux)"`)},
		{files: arrive(`2031-03-14T08:00:02Z 192.0.2.2 - "a \"b\""`)},
	},
	"a log with directives": {
		{files: arrive("#Version: 1.0\n#Fields: date time bytes\n2031-03-14 08:00:01 -\n2031-03-14 08:00:02 5\n")},
		{
			files: arrive("#Fields: bytes date time\n- 2031-03-15 08:00:01\n#End: today\n"),
			rows:  "BYTES=5 DATE=2031-03-14 TIME=08:00:02.000000000⏎DATE=2031-03-14 TIME=08:00:01.000000000⏎DATE=2031-03-15 TIME=08:00:01.000000000",
		},
	},
	"a log whose fields change": {
		{files: arrive("#Fields: day bytes\n2031-03-14 5\n")},
		{
			files: arrive("#Fields: day bytes\n2031-03-15 6\n#Version: 1.0\n#Fields: status day\n200 2031-03-16\n"),
			rows:  "BYTES=5 DAY=2031-03-14⏎BYTES=6 DAY=2031-03-15⏎DAY=2031-03-16 STATUS=200",
		},
	},
	"percentages that lose their sign": {
		{files: arrive("id,p\n1,12.5%\n")},
		{archive: true, files: arrive("id,p\n2,0.125\n"), stops: says("lack the sign", `type = "NUMBER(38,9)"`)},
		{table: `"overrides": {"P": {"type": "NUMBER(38,9)"}}`, rows: "ID=1 P=12.5⏎ID=2 P=0.125"},
	},
	"a later file that is cut off inside quotes": {
		{files: arrive("a,b\n1,\"x\"\n")},
		{files: arrive("a,b\n2,\"y\"\n3,\"z"), stops: says("line 3", "never closed")},
	},
	"a variant table takes a record of any shape": {
		{table: `"layout": "variant"`, files: arrive(`{"click":1}`, `{"view":2}`)},
		{files: arrive(`{"buy":3}`), rows: `RAW={"buy":3}⏎RAW={"click":1}⏎RAW={"view":2}`},
	},
	"the pattern for subtotals spares a name": {
		{files: arrive("a,b\nx,1000\ny,2345\nEast Total,3345\nz,1\nz,2\nz,4\n"), stops: says(`skip_matching = "(?i)(total):?,"`)},
		{table: `"format": {"skip_matching": "(?i)(total):?,"}`, warns: "leaves out 1 row"},
		{files: arrive("a,b\nTotal Wine,5\n"), rows: "A=Total Wine B=5⏎A=x B=1000⏎A=y B=2345⏎A=z B=1⏎A=z B=2⏎A=z B=4"},
	},
	"an id that a spreadsheet has shortened": {
		{files: arrive("id,n\n1234567890123456,1\n")},
		{files: arrive("id,n\n1e+05,2\n"), rows: "ID=100000 N=2⏎ID=1234567890123456 N=1"},
		{files: arrive("id,n\n1.23457E+15,3\n"), stops: says("line 2", "cut off", "to VARCHAR", `type = "NUMBER(38,0)"`)},
		{table: `"overrides": {"ID": {"type": "NUMBER(38,0)"}}`, rows: "ID=100000 N=2⏎ID=1234567890123456 N=1⏎ID=1234570000000000 N=3"},
	},
	"a later record with only new fields": {
		{files: arrive(`{"id":1,"n":2}`)},
		{files: arrive(`{"status":429}`), rows: "ID=1 N=2⏎STATUS=429"},
	},
	"a byte that Windows-1252 lacks": {
		{table: `"format": {"encoding": "iso-8859-1"}`, files: arrive("a,b\n\xe9\x81,1\n"), rows: "A=é\u0081 B=1"},
	},
	"half a surrogate pair": {
		{table: `"on_error": "continue"`, files: arrive(`{"m":"a"}` + "\n" + `{"m":"\ud83d"}` + "\n" + `{"m":"b"}` + "\n"), rows: "M=a⏎M=b"},
	},
	"wrappers that come later": {
		{files: arrive(`{"n":6}`)},
		{files: arrive(`{"n":{"$numberInt":"7"},"id":{"$oid":"5f1d"}}`), rows: "ID=5f1d N=7⏎N=6"},
	},
	"wrappers stay once they were kept": {
		{table: `"format": {"keep_wrappers": true}`, files: arrive(`{"n":{"$numberInt":"7"}}`)},
		{table: `"format": {}`, files: arrive(`{"n":{"$numberInt":"8"}}`), rows: `N={"$numberInt":"7"}⏎N={"$numberInt":"8"}`},
	},
}

// paddedTitles has nine titles above a header of 18 names.
func paddedTitles() string {
	var text strings.Builder
	for _, title := range []string{"Report", "Status:\tfinal", "Owner:\tAnn", "", "Made today", "All amounts", "in euros", "", "Details"} {
		text.WriteString(title + strings.Repeat("\t", 17-strings.Count(title, "\t")) + "\n")
	}
	return text.String() + strings.ReplaceAll("a,b,c,d,e,f1,g,h,i,j,k,l,m,n1,o,p,q,r\n7,1,x"+strings.Repeat(",", 15)+"\n", ",", "\t")
}

func TestRealExports(t *testing.T) {
	t.Parallel()
	h := acctest.New(t)
	tables := 0
	for name, steps := range exports {
		tables++
		t.Run(name, func(t *testing.T) {
			f := &script{feed: newFeed(t, h, fmt.Sprint("T", tables))}
			f.configure("")
			for _, step := range steps {
				f.prepare(step)
				f.check(step, f.Apply())
			}
		})
	}
}

func TestAViewHasTheScalarsOfWrappers(t *testing.T) {
	t.Parallel()
	f := newFeed(t, acctest.New(t), "T")
	f.configure(`"layout": "variant"`)
	f.Configure("inferred_view", `{"name": "V"}`)
	f.deliver("1.json", `{"n":{"$numberInt":"7"},"o":{"at":{"$date":{"$numberLong":"1000"}}}}`)
	if outcome := f.Apply(); outcome.Errors != "" {
		t.Fatal(outcome.Errors)
	}
	types, rows := f.contents("V")
	got := []string{string(types["N"].Family), string(types["O_AT"].Family), rows[0]["N"], rows[0]["O_AT"][:19]}
	if !slices.Equal(got, []string{"NUMBER", "TIMESTAMP_TZ", "7", "1970-01-01 00:00:01"}) {
		t.Errorf("the view has %v and %q", types, lines(rows))
	}
}
