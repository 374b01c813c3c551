package csv

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/format"
)

const (
	sales  = "item,note,amount\nnails,a,10.25\nglue,b,4.5\ntape,c,7\n"
	ledger = "day,text,amount\n2031-03-01,rent,-900.00\n2031-03-02,pay,1500.50\n"
)

func TestRowsThatAreLeftOut(t *testing.T) {
	const totals, again = "left out as totals", "repeats the header"
	money := "item,amount\na,\"$1,000.50\"\nb,($7.25)\nc,12.50-\n"
	long := "item,n\n" + strings.Repeat("x,0.1\n", 60_000)
	checkReadings(t, []reading{
		{name: "labelled", text: sales + "Total,,21.75\n", want: sales, dialect: "rewrite", warning: "line 5: this line, the last"},
		{name: "unlabelled", text: sales + ",,21.750", want: sales, dialect: "rewrite", warning: totals},
		{name: "in the dates", text: ledger + "\nTransactions Total,,600.5\n,,\n", want: ledger, dialect: "rewrite", warning: totals},
		{name: "beside a word", text: sales + "Total,all,21.75\n", want: sales, dialect: "rewrite", warning: totals},
		{name: "labelled last", text: "n,day\n1.5,2031-03-14\n2,2031-03-15\n3.5,Total\n", want: "n,day\n1.5,2031-03-14\n2,2031-03-15\n", dialect: "rewrite", warning: totals},
		{name: "of one row", text: "a,b\nx,1\nTotal,1\n", want: "a,b\nx,1\n", dialect: "rewrite", warning: totals},
		{name: "of money", text: money + "TOTAL:,$980.75\n", want: money, dialect: "rewrite", warning: totals},
		{name: "of decimal commas", text: "a;b\nx;1.000,5\ny;2\nSumme;1.002,50\n", want: "a,b\nx,\"1.000,5\"\ny,2\n", dialect: "delimiter ;, rewrite", warning: totals},
		{name: "of unknown units", text: "a,b\nx,Gs. 100.00\ny,-Gs. 30.00\nTotal,Gs. 70.00\n", want: "a,b\nx,Gs. 100.00\ny,-Gs. 30.00\n", dialect: "rewrite", warning: totals},
		{name: "of hours", text: "a,b\nx,1:30\ny,2:45\nTotal,4:15\n", want: "a,b\nx,1:30\ny,2:45\n", dialect: "rewrite", warning: totals},
		{name: "of many rows", text: long + "Total,6000\n", want: long, dialect: "rewrite", warning: totals},
		{name: "said to be data", text: sales + "Total,,21.75\n", opts: format.Options{SkipFooter: new(0)}, want: sales + "Total,,21.75\n"},

		{name: "header", text: plain + plain, want: plain + "1,Ann\n2,Bob\n", dialect: "rewrite", warning: "line 4: this line " + again},
		{name: "header with a mark", text: plain + "\ufeff\"id\",name\n3,Cy\n", want: plain + "3,Cy\n", dialect: "rewrite", warning: again},
		{name: "header of text", text: "name,city\nAnn,Oslo\nname,city\n", want: "name,city\nAnn,Oslo\n", dialect: "rewrite", warning: again},
		{name: "header in capitals", text: "name,city\nAnn,Oslo\nNAME,City\n", want: "name,city\nAnn,Oslo\n", dialect: "rewrite", warning: again},
		{name: "header of one column", text: "n\n1\nn\n2\n", want: "n\n1\n2\n", dialect: "rewrite", warning: again},
		{name: "mark without a header", text: "1,Ann\n\ufeff2,Bob\n", want: "no header\n1,Ann\n2,Bob\n", dialect: "rewrite"},
	})
}

func TestOrdinaryLastRows(t *testing.T) {
	var cases []reading
	for _, text := range []string{
		"item,amount\nOpening balance,5\nSales,7.5\nFees,1\nClosing balance,11\n",
		sales + "string,,\n", sales + ",d,3\n", sales + "Total Wine,,5\n", ledger + "2031-03-03,TOTAL,\n", ledger + "2031-03-03,,600.50\n",
		"id,name\n1,Ann\n2,Bob\n3,\n", "name,n,note\na,1,x\nb,2,y\nc,3,\n", "name,age\nAnn,3\nBob,4\nMary Ann Smith,\n",
		"firm,land,n\nShell,UK,1\nBP,UK,2\nTotal,France,3\n", "firm,n\nShell,380\nBP,240\nTotal,200\n", "firm,n\nTotal,200\nBP,240\n",
		"a,b,c\nTotal,oil,1\n", "name,n\nAnn,1\nBob,2\nCy,unknown\n", "code,n\n1,5\n2,6\nA3,7\n",
		"firm,part,n\nShell,Q1,7\nBP,Q2,9\nTotal,Q3,5\n", ledger + ",coffee,-3.50\n", ledger + ",,-3.50\n",
		"id,film\n1,Alien\n2,Heat\n3,Total Recall\n", "mark,n\nGood,3\nPoor,1\nAverage,2\n", "mark,n\nGood,31\nPoor,12\nAverage,40\n",
		"group,part,n\nA,x,5\n,,7\n", "group,part,n\nA,x,5\nB,y,3\n,,7\n", "who,n\nAnn,1\nBob,1\nCount Basie,2\n",
		"name,n\nAnn,12\nBob,14\nMax,14\n", "team,n\nWales,12\nFiji,14\nAll Blacks,40\n", "firm,n\nTotal,200\nBP,240\nEni,90\n",
		"field,kind,n\nkind,field,1\nfield,kind,2\n",
	} {
		cases = append(cases, reading{name: text, text: text, want: text})
	}
	checkReadings(t, cases)
}

var advised = regexp.MustCompile(`set (skip_footer|skip_after_header|skip_matching|short_rows) = ("[^"]*"|\d+)`)

// follow sets the first setting that an error gives a value for.
func follow(t *testing.T, err error, opts format.Options) format.Options {
	t.Helper()
	advice := advised.FindStringSubmatch(fmt.Sprint(err))
	if advice == nil || strings.Contains(err.Error(), "secret") {
		t.Fatalf("got %v, want advice and no value", err)
	}
	switch lines, _ := strconv.Atoi(advice[2]); advice[1] {
	case "skip_footer":
		opts.SkipFooter = &lines
	case "skip_after_header":
		opts.SkipAfterHeader = &lines
	case "skip_matching":
		opts.SkipMatching = strings.Trim(advice[2], `"`)
	default:
		opts.ShortRows = evidence.ShortRows(strings.Trim(advice[2], `"`))
	}
	return opts
}

func TestAdviceOnStrayRowsWorks(t *testing.T) {
	people := "full name,n\n" + strings.Repeat("Ann,1\n", 9000)
	const (
		more = "Total Wine,e,2\nsaw,f,7.5\n"
		wide = "day,text,amount,rest\n2031-03-01,rent,-900.00,\n2031-03-02,pay,1500.50,\n"
	)
	long := sales + strings.Repeat("tape,c,7\n", 60_000)
	for name, c := range map[string]struct{ text, want string }{
		"a source":                             {"a;b\nx;1\ny;2\nSource: secret\n", "a,b\nx,1\ny,2\n"},
		"a padded source":                      {sales + "Source: secret,,\n", sales},
		"a source below text":                  {"name,city\nAnn,Oslo\nSource: secret,\n", "name,city\nAnn,Oslo\n"},
		"a source below numbers":               {"n\n1\n2\nSource: secret\n", "n\n1\n2\n"},
		"an end mark":                          {ledger + "***END OF FILE***", ledger},
		"notes with gaps":                      {ledger + ",,\n\n\"secret,\nand more\"\n\n\"Best\" wishes\n\n\n", ledger},
		"a balance":                            {ledger + "Balance,,17.00\n", ledger},
		"a closing balance":                    {ledger + ",Closing balance,617.00\n", ledger},
		"an opening balance":                   {strings.Replace(ledger, "\n", "\n,Opening Balance,17.00\n", 1), ledger},
		"rounded totals":                       {sales + "Total,,21.8\n", sales},
		"totals that are off":                  {"a,b\nx,1\ny,2\nTotal,4\n", "a,b\nx,1\ny,2\n"},
		"totals by chance":                     {"a,b\nx,1\ny,2\n,3\n", "a,b\nx,1\ny,2\n"},
		"totals and a mean":                    {"a,n,m\nx,10,1\ny,25,3\n,35,2\n", "a,n,m\nx,10,1\ny,25,3\n"},
		"totals and a note":                    {sales + "Total,,21.75\nsecret\n", sales},
		"totals and tax":                       {sales + "Subtotal,,21.75\nTax,x,1\nTotal,,22.75\n", sales},
		"a mean":                               {sales + "Average,,7.25\n", sales},
		"a rounded mean above totals":          {sales + "Mean:,,7.3\nTotal,,21.75\n", sales},
		"statistics below totals":              {sales + "Total,,21.75\nCount,,3\nMax,,10.25\n", sales},
		"totals called all":                    {sales + "All items,,21.75\n", sales},
		"a sum that may be a class":            {"size,n\n1,5\n2,6\n3,7\nOther,18\n", "size,n\n1,5\n2,6\n3,7\n"},
		"rounded totals of both signs":         {"a,b\nx,10.01\ny,-5.00\nTotal,5.00\n", "a,b\nx,10.01\ny,-5.00\n"},
		"bare totals of one row":               {"a,b,n\nx,y,500\n,,500\n", "a,b,n\nx,y,500\n"},
		"totals above names":                   {"a,n\nTotal,12\nx,5\ny,7\n", "a,n\nx,5\ny,7\n"},
		"a short count":                        {"a,n\nx,5\ny,7\n(2 rows)\n", "a,n\nx,5\ny,7\n"},
		"short totals":                         {sales + "Total,21.75\n", sales},
		"a note below an empty quote":          {ledger + "\"\"\n,,,secret\n", ledger},
		"headings":                             {strings.Replace(ledger, "\n", "\nNothing is pending\nPosted\n", 1), ledger},
		"a footer far down":                    {long + "\nsecret\n", long},
		"a footer without rows":                {"day,text,amount\nNo entries\n", "day,text,amount\n"},
		"a second table":                       {plain + "\nsku,qty\nA,1\n", plain},
		"a header of text in another order":    {"name,city\nAnn,Oslo\ncity,name\nRome,Bob\n", "name,city\nAnn,Oslo\n"},
		"a long table in another order":        {people + "\"N\",\"Full name\"\n" + strings.Repeat("2,Bob\n", 9000), people},
		"a wider second table":                 {sales + "\na,b,c,d\n1,2,3,4\n", sales},
		"a table straight below":               {ledger + "since,who,owes\n2031-01-01,secret,5\n", ledger},
		"a header in new order":                {ledger + "amount,text,day\n5,secret,2031-01-01\n", ledger},
		"units":                                {"name,w,h\n,(kg),[cm]\nAnn,1,2\n", "name,w,h\nAnn,1,2\n"},
		"units that are words":                 {"name,w,h\n,kg,cm\nAnn,1,2\n", "name,w,h\nAnn,1,2\n"},
		"units in every column":                {"w,speed\nkg,km/h\n1,2\n", "w,speed\n1,2\n"},
		"totals at the top":                    {"Service,A,B\nService total,3,7\n2031-01-01,1,3\n2031-02-01,2,4\n", "Service,A,B\n2031-01-01,1,3\n2031-02-01,2,4\n"},
		"totals in an unknown unit":            {"a,b,c\nx,1,Q1.50\ny,1,Q2.50\nTotal,,Q9.00\n", "a,b,c\nx,1,Q1.50\ny,1,Q2.50\n"},
		"a labelled balance":                   {ledger + ",Balance,17.00\n", ledger},
		"a count":                              {sales + "(3 rows affected),,\n", sales},
		"a balance in its own column":          {wide + ",,,17.00\n", wide},
		"an opening balance in its own column": {strings.Replace(wide, "\n", "\n,,,17.00\n", 1), wide},
		"subtotals":                            {sales + "Subtotal,,21.75\n" + more, sales + more},
		"subtotals of groups":                  {sales + "secret Total,,21.75\n" + more + "West Total,,9.5\nGrand Total,,31.25\n", sales + more},
		"a subtotal of a year":                 {sales + "2031 Total,,21.75\n" + more, sales + more},
		"subtotals further in":                 {sales + "tape,Total,21.75\n" + more, sales + more},
		"subtotals without a label":            {sales + ",,21.75\n" + more + ",,9.5\n", sales + more},
		"subtotals of one row":                 {"a,b,n\nx,y,5\nSubtotal,,5\n" + more, "a,b,n\nx,y,5\n" + more},
		"short rows":                           {"a,b,c\n1,x\n2,y,z\n3\n", "a,b,c\n1,x,\n2,y,z\n3,,\n"},
		"only short rows":                      {"a,b,c\n1,x\n2,y\n", "a,b,c\n1,x,\n2,y,\n"},
		"a short last row":                     {sales + "tape,d\n", sales + "tape,d,\n"},
		"extra separators":                     {"a,b,c\n1,x,\n2,y,z,\n", "a,b,c\n1,x,\n2,y,z\n"},
		"short without a header":               {"1,x\n2,y,z\n", "1,x,\n2,y,z\n"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Scan(t.Context(), input(c.text), format.Options{})
			opts := follow(t, err, format.Options{})
			if got := rewrite(t, c.text, opts); got != c.want {
				t.Fatalf("after %q it is read as %.200q", err, got)
			}
			first, _ := Scan(t.Context(), input(c.text), opts)
			checkReadAgain(t, first, c.text, opts)
			if first.Rows == 0 || !first.Dialect.Header {
				return
			}
			// A later file gets the same advice, and one without such rows loses none to it.
			later := format.Options{Expected: expectedOf(first)}
			_, err = Scan(t.Context(), input(c.text), later)
			later = follow(t, err, later)
			for _, text := range []string{c.text, c.want} {
				if got := rewrite(t, text, later); got != c.want {
					t.Fatalf("after %q a later file is read as %.200q", err, got)
				}
			}
		})
	}
}

func TestSubtotalsStop(t *testing.T) {
	text := sales + "Subtotal,,21.75\n" + strings.Repeat("tape,c,7\n", 5)
	if _, err := Scan(t.Context(), input(text), format.Options{}); !strings.Contains(fmt.Sprint(err), "line 5: this line looks like a subtotal") {
		t.Error(err)
	}
	if got := rewrite(t, text, format.Options{SkipFooter: new(0)}); got != text {
		t.Errorf("read as %q", got)
	}
}

func TestSubtotalsFarDownStop(t *testing.T) {
	const header = "region,item,amount\n"
	group := strings.Repeat("North and East,nails and screws,2.25\n", 400)
	for _, label := range []string{"East Total,", ",Sum of East", "East,Subtotal", "North and East,Total", "East Total,all"} {
		for end, chunkSize := range map[string]int{"\n": 0, "\r\n": 4 << 10, "\r": 10 << 10} {
			text := strings.ReplaceAll(header+group+label+",900.00\n"+group, "\n", end)
			_, err := scan(t.Context(), input(text), format.Options{}, chunkSize)
			if !strings.Contains(fmt.Sprint(err), "line 402: this line looks like a subtotal") {
				t.Fatalf("%q, with lines that end in %q: got %v", label, end, err)
			}
			if rewrite(t, text, follow(t, err, format.Options{})) != header+group+group {
				t.Errorf("%q: the advice in %q does not give the rows", label, err)
			}
		}
	}
	firm := header + group + "West,Total Wine,12345.50\n" + group
	checkReadings(t, []reading{{name: "a firm", text: firm, want: firm}})
}

func TestRowsAroundTheTable(t *testing.T) {
	const summary = "Description,,Amount\nBeginning balance,,1.00\nTotal credits,,1500.50\nTotal debits,,-900.00\nEnding balance,,601.50\n\n"
	const entries = "day,text,amount,rest\n2031-03-01,rent,-900.00,-899.00\n2031-03-02,pay,1500.50,601.50\n"
	const fragment = ",,rest,\n2031-03-03,fee,-1.00,600.50\n"
	const details = "Invoice,1234,\nDue,2031-03-30,\nCurrency,USD,\nRate,1,\n"
	const costs = "project,sku,unit,day,cost\nweb,disk,GB,2031-03-01,1.50\n"
	const raised = "firm,raised\nAcme,$1.5M\nBolt,$500\nCask,$600\n"
	more := strings.Repeat("web,cpu,hour,2031-03-02,2.25\n", 9)
	headings := format.Options{SkipMatching: "^(Pending|Posted),*$"}
	checkReadings(t, []reading{
		{name: "a summary", text: summary + entries, want: entries, dialect: "skip 6", warning: "skipped 6 lines"},
		{name: "details without a gap", text: details + costs, want: costs, dialect: "skip 4", warning: "skipped 4 lines"},
		{name: "details above many rows", text: details + costs + more, want: costs + more, dialect: "skip 4", warning: "skipped 4 lines"},
		{name: "a sum that is no unit", text: raised, want: raised, warning: "line 2: this line is read as data"},
		{name: "a later summary", text: summary + entries, opts: after(t, summary+entries, format.Options{}), want: entries, dialect: "skip 6", warning: "skipped 6 lines"},
		{name: "headings", text: strings.Replace(ledger, "\n", "\nPending\n", 1) + "\"Posted\", ,\n", opts: headings, want: ledger, dialect: "rewrite", warning: "line 2: skip_matching leaves out 2 rows"},
		{name: "a fragment", text: entries + fragment, want: entries + fragment, warning: "line 4: this line looks like a heading, or the rest"},
		{name: "no last separator", text: "a,b,\n1,x,\n2,y\n", want: "a,b,\n1,x,\n2,y,\n", dialect: "rewrite"},
	})
	for text, opts := range map[string]format.Options{"a,b,c,\n1,x,y,\n2,y,\n": {}, plain: {SkipMatching: "("}} {
		if _, err := Scan(t.Context(), input(text), opts); err == nil {
			t.Errorf("%q is read", text)
		}
	}
}

func TestGivenFooters(t *testing.T) {
	one, three := format.Options{SkipFooter: new(1)}, format.Options{SkipFooter: new(3)}
	padded := format.Options{SkipFooter: new(1), ShortRows: evidence.PadShortRows}
	checkReadings(t, []reading{
		{name: "like data", text: plain + "9,end\n", opts: one, want: plain, dialect: "rewrite", warning: "line 4: skip_footer leaves out"},
		{name: "missing later", text: plain, opts: after(t, plain, one), want: plain, warning: "line 3: this line is read as data"},
		{name: "missing below a short row", text: sales + "tape,d\n", opts: after(t, sales, padded), want: sales + "tape,d,\n", dialect: "rewrite", warning: "read as data"},
		{name: "with the empty lines above", text: plain + "\n\nThe end\n", opts: three, want: plain, dialect: "rewrite"},
		{name: "with the empty lines below", text: plain + "The end\n,\n\n", opts: three, want: plain, dialect: "rewrite"},
		{name: "below totals", text: sales + "Total,,21.75\nThe end\n", opts: one, want: sales, dialect: "rewrite", warning: "as totals"},
	})
}

func TestLogs(t *testing.T) {
	const iis = "#Software: IIS\r\n#Fields: date time bytes\r\n2031-03-14 08:00:01 -\r\n"
	const spaced = `delimiter  , escape \`
	checkReadings(t, []reading{
		{name: "W3C", text: iis, want: "date,time,bytes\n2031-03-14,08:00:01,\n", dialect: "delimiter  , skip 1"},
		{name: "W3C restarted", text: iis + iis + "#End", want: "date,time,bytes\n2031-03-14,08:00:01,\n2031-03-14,08:00:01,\n", dialect: "delimiter  , skip 1, rewrite"},
		{
			name: "W3C with other fields", text: iis + "#Software: IIS\r\n#Fields: time agent date\r\n08:00:02 \"a b\" 2031-03-15 \r\n#Fields: date unused\r\n" + iis,
			want:    "date,time,bytes,agent\n2031-03-14,08:00:01,,\n2031-03-15,08:00:02,,\"a b\"\n2031-03-14,08:00:01,,\n",
			dialect: "delimiter  , skip 1, rewrite",
		},
		{name: "CloudFront", text: "#Version: 1.0\n#Fields: date cs(Host)\n2031-03-14\t\"a b\n", want: "date,cs(Host)\n2031-03-14,\"\"\"a b\"\n", dialect: "delimiter \t, quote none, skip 1"},
		{
			name: "Zeek", text: "#separator \\x09\n#fields\tts\tid.orig_h\n#types\ttime\taddr\n1.5\t192.0.2.1\n#close\t2031\n",
			want: "ts,id.orig_h\n1.5,192.0.2.1\n", dialect: "delimiter \t, quote none, skip 1, header lines 2, rewrite",
		},
		{name: "Exchange", text: "#Fields: date-time,subject\n2031-03-14,\"a, b\"\n", want: "date-time,subject\n2031-03-14,\"a, b\"\n"},
		{
			name: "one line", text: `2031-03-14T08:00:01Z 192.0.2.1 200 "Agent (X11; Linux)"`,
			want: "no header\n2031-03-14T08:00:01Z,192.0.2.1,200,\"Agent (X11; Linux)\"\n", dialect: spaced,
		},
		{
			name: "combined", text: strings.Repeat(`192.0.2.1 - ann [14/Mar/2031:08:00:01 +0000] "GET /?a=1,2 HTTP/1.1" 200 5 "-" "A \"b\""`+"\n", 200),
			want:    "no header\n" + strings.Repeat(`192.0.2.1,,ann,"14/Mar/2031:08:00:01 +0000","GET /?a=1,2 HTTP/1.1",200,5,,"A ""b"""`+"\n", 200),
			dialect: spaced + ", rewrite",
		},
		{
			name: "VPC flow", text: "version interface-id srcaddr bytes log-status\n2 eni-1 192.0.2.1 40 OK\n2 eni-1 - - NODATA\n",
			want: "version,interface-id,srcaddr,bytes,log-status\n2,eni-1,192.0.2.1,40,OK\n2,eni-1,,,NODATA\n", dialect: spaced,
		},
		{name: "VPC flow without traffic", text: "2 eni-1 - - - - - 1431280876 - NODATA\n", want: "no header\n2,eni-1,,,,,,1431280876,,NODATA\n", dialect: spaced},
		{
			name: "messages", text: "Mar 14 08:00:01 web sshd: Connection from 192.0.2.1 closed\nMar 14 08:00:02 web cron: started\n",
			want: "no header\nMar 14 08:00:01 web sshd: Connection from 192.0.2.1 closed\nMar 14 08:00:02 web cron: started\n",
		},
		{
			name: "messages with commas", text: "2031-03-14 08:00:01,123 INFO server started\n2031-03-14 08:00:02,456 WARN disk full, or \"nearly\n",
			want: "no header\n\"2031-03-14 08:00:01,123 INFO server started\"\n\"2031-03-14 08:00:02,456 WARN disk full, or \"\"nearly\"\n", dialect: "delimiter \t, quote none",
		},
		{
			name: "host names", text: `a.example - - [14/Mar/2031:08:00:01 +0000] "GET /" 200 5`,
			want: "no header\na.example,,,\"14/Mar/2031:08:00:01 +0000\",\"GET /\",200,5\n", dialect: spaced + ", rewrite",
		},
		{name: "prose", text: "Remark\nIt was 5 past\nWe met 2 men there\n", want: "Remark\nIt was 5 past\nWe met 2 men there\n"},
		{name: "times", text: "made at utc\n2031-03-14 08:00:01 +0100\n", want: "made at utc\n2031-03-14 08:00:01 +0100\n"},
	})
	_, err := Scan(t.Context(), input(iis+"#Fields: date status\n2031-03-14 08:00:01 5 200\n"), format.Options{})
	if !strings.Contains(fmt.Sprint(err), "line 5: this entry does not have one value for each name") {
		t.Error(err)
	}
	// A table that was made without the names keeps its reading.
	older := format.Options{Expected: &evidence.Expected{Type: evidence.CSV, Delimiter: "\t", Quote: `"`, Width: 3}}
	if got := rewrite(t, "#Fields: date time bytes\n2031-03-14\t08:00:01\t-\n", older); got != "2031-03-14,08:00:01,-\n" {
		t.Errorf("read as %q", got)
	}
}

func TestAWideHeaderInAnotherOrder(t *testing.T) {
	var names []string
	for i := range 200 {
		names = append(names, fmt.Sprint("name ", i))
	}
	rows := strings.Repeat("text"+strings.Repeat(",text", len(names)-1)+"\n", 100)
	text := strings.Join(names, ",") + "\n" + rows
	slices.Reverse(names)
	text += strings.Join(names, ",") + "\n" + rows
	_, err := Scan(t.Context(), input(text), format.Options{})
	if !strings.Contains(fmt.Sprint(err), "line 102: this line looks like the header of a second table") {
		t.Errorf("got %v", err)
	}
}
