package csv

import (
	stdcsv "encoding/csv"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/format"
)

// cellPatterns are filled in with random digits for #, and lower ones for ~, so that some
// dates are wrong. A column draws from a few neighbours, which are easily mistaken for each other.
var cellPatterns = []string{
	"#", "##", "-#", "####", "20~~0#~#", "########", "###############", "################", "+##", "",
	"#.#", "-##.##", "#.###", "#.#0", "#.#000", ".##", "#.", "#.##############", "#.################", "#e#", "-",
	"#,#", "#,###", "#,#0", "#.###,##", "# ###", "##%", "$#,###.#0", "(#.## €)", "##.# \t", " ##", "NA",
	"20##-0#-~#", "000#-~~-~#", "20##-02-2#", "20##-0#-~# ~#:##:~#", "20##-0#-~#T~#:~#:~#.#00Z", "20##-0#-1#T1#:1#:1#.###+0#:~0",
	"~#/0#/20##", "0#/~#/20##", "0#/0#/20##", "#/#/##", "~#.0#.## ~#:##", "~#:##", "~#:~#:~#.##0", "0#:1# PM", "~# Jan 20##", "Jan #, 20##",
	"true", "No", "t", "null", "word", "Maybe ##", "Mary Li", "été ###", "## High St", "a,b", "say \"#\"", "\"", "two\nlines\r\n#", "tab\t#", "; |", "  ",
	"日本語のテキスト#", strings.Repeat("long ", 20) + "#", "Total",
	"M", "CA", "", "May", "[ab]", "# kg", "# stars", "# a\"\"", "### #th Ave, Reno", "0##g0#AAE", "abc\n,#", "abc\t",
	"fourteen bytes", "just 15 bytes #", "and now sixteen.", "", "thirty bytes are in this text#", "thirty-one bytes are in a text#", "thirty-two bytes are in the text",
	"(###) ###-####", "", "+1 (###) ###-####", "0####", "$#.##", "($##,###.##)", "-1##.#####", "1#.####", "1#/1#/20## #:1#:1# PM", "#/#/20## 1#:1#:1# AM",
	"-#.####e-0#", "~.#################", "#~.~##.~##.~#", "1#.~##.~##.~##", "f###e###-####-4###-b###-############", "[a#b#############################]",
}

func randomCell(random *rand.Rand, pattern string) string {
	return strings.Map(func(c rune) rune {
		switch c {
		case '#':
			return '0' + random.Int32N(10)
		case '~':
			return '0' + random.Int32N(4)
		}
		return c
	}, pattern)
}

func randomRows(random *rand.Rand, count int) [][]field {
	rows := make([][]field, count)
	for range 1 + random.IntN(6) {
		usual, rarity, quoting := random.IntN(len(cellPatterns)), 1+random.IntN(count), random.IntN(5)
		for i := range rows {
			pattern := usual
			if random.IntN(rarity) == 0 {
				pattern = (usual + random.IntN(4)) % len(cellPatterns)
			}
			text := randomCell(random, cellPatterns[pattern])
			rows[i] = append(rows[i], field{[]byte(text), quoting == 0 || quoting == 1 && random.IntN(2) == 0})
		}
	}
	return slices.DeleteFunc(rows, func(row []field) bool { return (&reader{fields: row, width: len(row)}).blank() })
}

// written is a table as text, and the evidence that classifying each of its cells gives.
type written struct {
	text    string
	opts    format.Options
	columns []*evidence.Node
}

func write(rows [][]field, delimiter, lineEnd string, nullIf []string) written {
	w := written{opts: format.Options{Delimiter: delimiter, Quote: new(`"`), Header: new(false), SkipLines: new(0), SkipFooter: new(0), NullIf: nullIf}}
	for range rows[0] {
		w.columns = append(w.columns, &evidence.Node{})
	}
	var out []byte
	line := int64(1)
	for _, row := range rows {
		start := len(out)
		for i, f := range row {
			if i > 0 {
				out = append(out, delimiter...)
			}
			if f.quoted || strings.ContainsAny(string(f.text), delimiter+"\"\n") {
				out = appendQuoted(out, f.text)
			} else {
				out = append(out, f.text...)
			}
			if len(f.text) == 0 && !f.quoted || isListed(f.text, nullIf) {
				w.columns[i].Observe(evidence.Null, line)
			} else {
				w.columns[i].Cell(slices.Clip(f.text), line)
			}
		}
		line += 1 + int64(strings.Count(string(out[start:]), "\n"))
		out = append(out, lineEnd...)
	}
	w.text = string(out)
	return w
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// checkRandomTable checks that the fast path, the chunks and the order of rows change nothing.
func checkRandomTable(t *testing.T, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 0))
	rows := randomRows(random, pick(random, 30, 400, 400, 400, 2000))
	if len(rows) == 0 {
		return
	}
	delimiter, lineEnd := pick(random, ",", ",", ";", "\t", ".", ":", "||"), pick(random, "\n", "\n", "\r\n", "\r")
	nullIf := pick(random, nil, nil, nil, nil, []string{"0", "-9", "word", `say "1"`}, []string{"NA", "0"}, []string{""})
	w := write(rows, delimiter, lineEnd, nullIf)
	var first *evidence.File
	for _, size := range []int{1 << 24, 64 + random.IntN(4000)} {
		file, err := scan(t.Context(), input(w.text), w.opts, size)
		if err != nil {
			t.Fatalf("seed %d, chunks of %d: %v", seed, size, err)
		}
		for i, column := range file.Records.Fields {
			w.columns[i].Key, w.columns[i].Glances = column.Key, column.Glances
			if !reflect.DeepEqual(column, w.columns[i]) {
				t.Fatalf("seed %d, chunks of %d, column %d:\n got %+v\nwant %+v", seed, size, i+1, column, w.columns[i])
			}
		}
		if first == nil {
			first = file
		} else if !reflect.DeepEqual(file, first) {
			t.Fatalf("seed %d, chunks of %d:\n got %+v\nwant %+v", seed, size, file, first)
		}
	}
	random.Shuffle(len(rows), reflect.Swapper(rows))
	shuffled, err := Scan(t.Context(), input(write(rows, delimiter, lineEnd, nullIf).text), w.opts)
	if err != nil || sizes(shuffled) != sizes(first) {
		t.Fatalf("seed %d: shuffling changed the evidence from\n%s(error %v)", seed, sizes(first), err)
	}
}

func FuzzRandomTables(f *testing.F) {
	for seed := range uint64(400) {
		f.Add(seed)
	}
	f.Fuzz(checkRandomTable)
}

func randomTexts(count int) []string {
	pieces := []string{"a", "1", "2.5", "é", ",", ",", ",", "\n", "\n", "\r\n", `"`, `""`, `"x,y"`, "\"x\ny\"", " ", "#", ";", "'", `\`, "\xff", "\r", "1,b\n", "2,c\n"}
	random := rand.New(rand.NewPCG(1, 2))
	texts := make([]string, count)
	for i := range texts {
		for range random.IntN(14) {
			texts[i] += pick(random, pieces...)
		}
	}
	return texts
}

// FuzzAgainstStandardLibrary checks that whatever encoding/csv reads is read alike.
func FuzzAgainstStandardLibrary(f *testing.F) {
	for _, text := range randomTexts(1000) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		// Only here does a bare CR end a line, and is there a limit on columns.
		if strings.Contains(strings.ReplaceAll(text, "\r\n", ""), "\r") || strings.Count(text, ",") > evidence.MaxColumns {
			return
		}
		standard := stdcsv.NewReader(strings.NewReader(text))
		standard.FieldsPerRecord = -1
		want, err := standard.ReadAll()
		got, fault := splitAll(text)
		if err == nil && (fault != noFault || !slices.EqualFunc(got, want, slices.Equal)) {
			t.Fatalf("%q is read as %q with fault %d, want %q", text, got, fault, want)
		}
		// It also refuses quotes in bare fields and spaces around quoted ones, which are read here.
		if err != nil && fault == noFault && strings.Contains(err.Error(), stdcsv.ErrQuote.Error()) && !strings.Contains(text, `" `) {
			t.Fatalf("%q is read as %q, want %v", text, got, err)
		}
	})
}

// splitAll reads records as encoding/csv returns them: no empty lines, and LF for CRLF.
func splitAll(text string) (records [][]string, _ fault) {
	r := reader{syntax: syntax{delimiter: ",", quote: '"'}}
	for r.reset([]byte(text), true, 1); r.pos < len(text); {
		emptyLine := isLineEnd(text[r.pos])
		if fault := r.next(); fault != noFault {
			return records, fault
		}
		var record []string
		for _, f := range r.fields {
			record = append(record, strings.ReplaceAll(string(f.text), "\r\n", "\n"))
		}
		if !emptyLine {
			records = append(records, record)
		}
	}
	return records, noFault
}

// FuzzDetection checks that any text gives one outcome however it is read, and survives rewriting.
func FuzzDetection(f *testing.F) {
	for i, text := range randomTexts(600) {
		f.Add(text, uint8(i))
	}
	f.Fuzz(func(t *testing.T, text string, setting uint8) {
		opts := []format.Options{{}, {}, {Escape: `\`}, {Header: new(true)}, {SkipLines: new(1)}, {SkipMalformed: true}}[setting%6]
		if setting&64 != 0 {
			text = strings.Repeat(text, 20)
		}
		whole, wholeErr := Scan(t.Context(), input(text), opts)
		cut, cutErr := scan(t.Context(), trickle(text), opts, 2+int(setting))
		if fmt.Sprint(wholeErr) != fmt.Sprint(cutErr) || !reflect.DeepEqual(whole, cut) {
			t.Fatalf("%q gives %+v, %v\nbut in chunks %+v, %v", text, whole, wholeErr, cut, cutErr)
		}
		if wholeErr != nil || whole.Empty() {
			return
		}
		// Its own contract may refuse nonsense, but must not read it otherwise.
		again := opts
		again.Expected = expectedOf(whole)
		if _, err := Scan(t.Context(), input(text), again); err == nil && again.Expected.Admits(whole) {
			checkReadAgain(t, whole, text, opts)
		}
		if clean := rewrite(t, text, opts); whole.Rows > 0 && checkIsText(head{data: []byte(clean)}, format.Options{}) == nil && !strings.Contains(strings.ToLower(text), "sep=") {
			checkRewritten(t, whole, clean, opts)
		}
	})
}

// FuzzLaterFiles checks that any text gives one outcome under a contract, and is rewritten row for row.
func FuzzLaterFiles(f *testing.F) {
	for i, text := range randomTexts(600) {
		f.Add(text, uint8(i))
	}
	f.Add("0,A\n,0,", uint8(4)) // a header that is shorter than its rows
	f.Fuzz(func(t *testing.T, text string, setting uint8) {
		first := []string{"a,é\n1,2\n", "1,b\n2,c\n", "a\n1\n", "1\n2\n", "a\tb\n1\t2\n"}[setting%5]
		opts := after(t, first, format.Options{SkipMalformed: setting&8 != 0})
		whole, wholeErr := Scan(t.Context(), input(text), opts)
		cut, cutErr := scan(t.Context(), trickle(text), opts, 2+int(setting))
		if fmt.Sprint(wholeErr) != fmt.Sprint(cutErr) || !reflect.DeepEqual(whole, cut) {
			t.Fatalf("%q gives %+v, %v\nbut in chunks %+v, %v", text, whole, wholeErr, cut, cutErr)
		}
		if wholeErr != nil || whole.Rows == 0 {
			return
		}
		if clean := rewrite(t, text, opts); checkIsText(head{data: []byte(clean)}, format.Options{}) == nil && !strings.Contains(strings.ToLower(text), "sep=") {
			checkRewritten(t, whole, clean, opts)
		}
	})
}
