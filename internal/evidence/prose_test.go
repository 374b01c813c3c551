package evidence

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"terraform-provider-inferred/internal/spelling"
)

func TestNamesAndStreetsAddNothingButCounts(t *testing.T) {
	usual := strings.Split("May|Mon|No|null|NaN|true|e|St|High|Mary|kg|é|1|12|31|2024|123456789|10:30|1.5|-|/|,|.|%|$|(|)|#|\t| |PMEST", "|")
	random := rand.New(rand.NewPCG(3, 4))
	rare := spelling.Vocabulary()
	rare = slices.Concat(rare, strings.Split(strings.ToUpper(strings.Join(rare, "|")), "|"))
	// Each of these is a value with some piece of the vocabulary in place of the underscore.
	frames := strings.Split("_|5_|5 _|_ 5|_5.00|5 _ CR|1_2024|1 _ 2024|1_ May 24|1 de _ de 24|_ 1 2024|_, 1 May 24|1 May 24_1:00|1:00 PM_|1:00 _", "|")
	var n Node
	known := 0
	for range 300_000 {
		if random.IntN(200) == 0 {
			n = Node{}
		}
		text := strings.Replace(frames[random.IntN(len(frames))], "_", rare[random.IntN(len(rare))], 1)
		if random.IntN(2) == 0 {
			text = ""
			for range 1 + random.IntN(6) {
				text += usual[random.IntN(len(usual))] + " "[:random.IntN(2)]
			}
		}
		var window Window
		copy(window[:], text+usual[random.IntN(len(usual))])
		cell := window[:len(text)]

		want, isKnown := n, n.HasNameOrStreet(cell) || n.HasWord(cell)
		known += oneIf(n.HasNameOrStreet(cell))
		want.Tally(0, 1, 0)
		n.anyText(cell, 0, 1)
		if isKnown && !reflect.DeepEqual(n, want) {
			t.Fatalf("%q turns\n%+v into\n%+v", text, want, n)
		}
	}
	if known < 10_000 {
		t.Errorf("only %d were known", known)
	}
}
