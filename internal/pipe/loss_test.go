package pipe_test

import (
	"errors"
	"strings"
	"testing"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/infer"
	"terraform-provider-inferred/internal/pipe"
	"terraform-provider-inferred/internal/resolve"
)

func TestOnlyATableThatKeepsEverythingIsAccepted(t *testing.T) {
	const headed, bare, json = "id,v\n1,a\n", "1,2\n3,4\n", `{"id":1,"v":"a"}`
	sized := map[string]resolve.Override{"V": {Type: &catalog.Type{Family: catalog.Varchar, Length: 5}}}
	required := map[string]resolve.Override{"V": {Nullable: new(false)}}
	for _, c := range []struct {
		name, sample string
		settings     resolve.Settings
		evolves      bool
		advice       string
	}{
		{name: "RAW", sample: json, settings: resolve.Settings{Layout: resolve.Variant}},
		{name: "RAW beside columns", sample: json, settings: resolve.Settings{Layout: resolve.Both}, evolves: true},
		{name: "RAW without a header", sample: bare, settings: resolve.Settings{Layout: resolve.Variant}},
		{name: "text that evolves", sample: headed, settings: resolve.Settings{AllText: true}, evolves: true},
		{name: "JSON in columns", sample: json, advice: `layout = "variant"`},
		{name: "JSON as text", sample: json, settings: resolve.Settings{AllText: true}, evolves: true, advice: `layout = "variant"`},
		{name: "typed CSV", sample: headed, evolves: true, advice: "all_text"},
		{name: "text that does not evolve", sample: headed, settings: resolve.Settings{AllText: true}, advice: "schema_evolution = true"},
		{name: "text without a header", sample: bare, settings: resolve.Settings{AllText: true}, evolves: true, advice: `layout = "variant"`},
		{name: "a header and RAW", sample: headed, settings: resolve.Settings{Layout: resolve.Variant}, advice: "all_text"},
		{name: "short text", sample: headed, settings: resolve.Settings{AllText: true, Overrides: sized}, evolves: true, advice: "do not fit V"},
		{name: "required text", sample: headed, settings: resolve.Settings{AllText: true, Overrides: required}, evolves: true, advice: "nullable = true"},
		{name: "required beside RAW", sample: json, settings: resolve.Settings{Layout: resolve.Both, Overrides: required}, advice: "nullable = true"},
		{name: "money beside RAW", sample: `{"v":"$1.50"}`, settings: resolve.Settings{Layout: resolve.Both}, advice: `V = { type = "VARCHAR" }`},
		{name: "a date format beside RAW", sample: `{"v":"31/01/2024"}`, settings: resolve.Settings{Layout: resolve.Both}, advice: `V = { type = "VARCHAR" }`},
	} {
		t.Run(c.name, func(t *testing.T) {
			ref := refOf(t, c.sample, infer.Request{Settings: c.settings})
			ref.SchemaEvolution = c.evolves
			statement, err := pipe.CopyFor(ref, "", false)
			if c.advice == "" {
				if err != nil || !statement.Lands {
					t.Errorf("got %+v, %v", statement, err)
				}
				return
			}
			wantError(t, err, c.advice)
			_, err = pipe.CopyFor(ref, "", true)
			if loss, isLoss := errors.AsType[*pipe.Loss](err); isLoss && !loss.NoStatement {
				t.Errorf("despite allow_loss: %v", err)
			}
		})
	}
}

func TestAMatchByNameLoadsNoExcludedField(t *testing.T) {
	settings := resolve.Settings{AllText: true, Exclude: []string{"ssn"}}
	ref := refOf(t, "id,ssn\n1,a\n", infer.Request{Settings: settings})
	if _, err := pipe.CopyFor(ref, "", true); err != nil {
		t.Fatal(err)
	}

	ref.Unmapped = []string{"SSN"}
	_, err := pipe.CopyFor(ref, "", true)
	wantError(t, err, "despite exclude")

	ref.Unmapped, ref.SchemaEvolution = nil, true
	_, err = pipe.CopyFor(ref, "", true)
	wantError(t, err, "the fields in exclude")
}

// Each case is a sample's value, then values that arrive, each with what the column gets.
func TestAColumnBesideRawIsExactOrNull(t *testing.T) {
	t.Parallel()
	const clock = "TO_VARCHAR(V, 'YYYY-MM-DD HH24:MI')"
	for name, c := range map[string]struct {
		sample, shown string
		override      resolve.Override
		arrivals      map[string]string
	}{
		"whole numbers": {sample: `10`, shown: "V", arrivals: map[string]string{
			`-12`: "-12", `0`: "0", `19.99`: "NULL", `"007"`: "NULL", `"x"`: "NULL", `[1]`: "NULL", `true`: "NULL", `null`: "NULL", `1e300`: "NULL", `1.00000000001e0`: "NULL",
		}},
		"decimals": {sample: `"1.5"`, shown: "V", override: resolve.Override{Type: new(catalog.NumberOf(4, 2))}, arrivals: map[string]string{
			`19.9`: "19.90", `"-0.25"`: "-0.25", `19.999`: "NULL", `100`: "NULL", `"007"`: "NULL", `""`: "NULL",
		}},
		"floats": {sample: `1.5e3`, shown: "V = 0.08072205302271099::FLOAT", arrivals: map[string]string{
			`8.072205302271099e-2`: "true", `2`: "false", `9007199254740993`: "NULL", `0.08072205302271099`: "true",
			`99999999999999.99`: "NULL", `123456789012345.6789`: "NULL", `"007"`: "NULL", `{}`: "NULL",
		}},
		"text": {sample: `"a"`, shown: "V", arrivals: map[string]string{`"007"`: "007", `19.99`: "19.99", `true`: "true", `1.2345678901234e0`: "NULL"}},
		"short text": {sample: `"a"`, shown: "V", override: resolve.Override{Type: &catalog.Type{Family: catalog.Varchar, Length: 2}},
			arrivals: map[string]string{`"ab"`: "ab", `"abc"`: "NULL"}},
		"booleans": {sample: `true`, shown: "V", arrivals: map[string]string{`false`: "false", `2`: "NULL", `"maybe"`: "NULL"}},
		"dates": {sample: `"2024-01-31"`, shown: "V", arrivals: map[string]string{
			`"2024-02-29"`: "2024-02-29", `"2024-02-30"`: "NULL", `"2024-02-01T10:00:00"`: "NULL", `"01/02/2024"`: "NULL", `1700000000`: "NULL",
		}},
		"timestamps": {sample: `"2024-01-31T10:00:00"`, shown: clock, arrivals: map[string]string{
			`"2024-02-01 11:30:00"`: "2024-02-01 11:30", `"2024-02-01T11:30:00+02:00"`: "NULL", `"2024-13-01T00:00:00"`: "NULL", `5`: "NULL",
		}},
		"offsets": {sample: `"2024-01-31T10:00:00Z"`, shown: clock, arrivals: map[string]string{
			`"2024-02-01T11:30:00+02:00"`: "2024-02-01 11:30", `"2024-02-01T11:30:00"`: "NULL",
		}},
		"counts": {sample: `1700000000`, shown: clock, override: resolve.Override{Type: new(catalog.TypeOf(catalog.TimestampNTZ))},
			arrivals: map[string]string{`1700000040`: "2023-11-14 22:14", `1700000000000`: "NULL", `"soon"`: "NULL"}},
		"arrays":  {sample: `[1]`, shown: "V[0]", arrivals: map[string]string{`[2]`: "2", `3`: "NULL"}},
		"objects": {sample: `{"a":1}`, shown: "V['a']", arrivals: map[string]string{`{"a":2}`: "2", `"a"`: "NULL"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			request := withLayout(resolve.Both)
			if c.override.Type != nil {
				request.Settings.Overrides = map[string]resolve.Override{"V": c.override}
			}
			f := newFixture(t, `{"v":`+c.sample+`}`, request)
			f.apply()
			var file strings.Builder
			var want []string
			for value, loaded := range c.arrivals {
				label := strings.ReplaceAll(value, `"`, "'")
				file.WriteString(`{"v":` + value + `,"new":"` + label + `"}` + "\n")
				want = append(want, label+" gives "+loaded)
			}
			f.arrive("a.json", file.String())
			f.wantRows("RAW['new']::VARCHAR || ' gives ' || NVL(("+c.shown+")::VARCHAR, 'NULL')", want...)
		})
	}
}

func TestRawKeepsWhatTheSampleDidNotShow(t *testing.T) {
	t.Parallel()
	request := withLayout(resolve.Both)
	request.Format = format.Options{NullIf: []string{"-"}}
	f := newFixture(t, `{"v":10,"note":"a"}`, request)
	f.apply()
	f.arrive("a.json", `{"v":19.99,"note":"-"} {"note":"b","v":"007"} {"extra":1}`)
	f.wantRows("RAW['v']", "19.99", "007", "NULL")
	f.wantRows("RAW['note']", "-", "b", "NULL")
	f.wantRows("NOTE", "NULL", "b", "NULL")
	f.wantRows("RAW['extra']", "NULL", "NULL", "1")
}

func TestRawKeepsARowWithoutAHeader(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "10,20\n30,40\n", withLayout(resolve.Both))
	f.apply()
	f.arrive("a.csv", "19.99,007,gained\n5\n")
	f.arrive("b.csv", "1;2\n")
	f.arrive("c.csv", strings.Repeat("1,", 60)+"1\n") // is skipped, not cut
	f.wantRows("TO_JSON(RAW)", `{"$1":"19.99","$2":"007","$3":"gained"}`, `{"$1":"5"}`, `{"$1":"1;2"}`)
	f.wantRows("NVL(C1, C2)", "NULL", "5", "NULL")
}
