package evidence

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"
)

func randomFloat(random *rand.Rand) []byte {
	value := random.NormFloat64() * math.Pow10(random.IntN(14)-5)
	precisions := []int{-1, -1, -1, 3, 6, 15, 16, 17, 18, 22}
	return strconv.AppendFloat(nil, value, "gfeE"[random.IntN(4)], precisions[random.IntN(len(precisions))], 64)
}

func randomAddress(random *rand.Rand) []byte {
	return fmt.Appendf(nil, "%d.%d.%d.%d", random.IntN(270), random.IntN(270), 50+random.IntN(220), 50+random.IntN(220))
}

func randomID(random *rand.Rand) []byte {
	return fmt.Appendf(nil, "%016x%016d%x", random.Uint64(), random.IntN(1e9), random.IntN(1e3))
}

func TestShapelessCellsAddNothingButCounts(t *testing.T) {
	const typos = "00159.-+eE, :é"
	random := rand.New(rand.NewPCG(1, 2))
	var floats, addresses, ids int
	for round := range 3000 {
		var n Node
		for range 60 {
			text := [](func(*rand.Rand) []byte){randomFloat, randomAddress, randomID}[round%3](random)
			if random.IntN(8) == 0 {
				text[random.IntN(len(text))] = typos[random.IntN(len(typos))]
			}
			var window Window
			copy(window[:], text)
			want := n
			want.Count++
			switch length, isWord := n.KnownAddress(&window); {
			case length == len(text):
				addresses++
				want.Words += int64(oneIf(isWord))
			case n.KnownFloat(&window) == len(text):
				floats++
			case n.HasID(&window, len(text)):
				ids++
				want.Words++
			default:
				n.Cell(text, 1)
				continue
			}
			n.anyText(text, 0, 2)
			if !reflect.DeepEqual(n, want) {
				t.Fatalf("%q turns\n%+v into\n%+v", text, want, n)
			}
		}
	}
	if min(floats, addresses, ids) < 10_000 {
		t.Errorf("only %d floats, %d addresses and %d ids were known", floats, addresses, ids)
	}
}

func TestWhatPlainlySurvivesDoesSoWhenPrinted(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	plain := 0
	for range 300_000 {
		count, scale := 16+random.IntN(4), random.IntN(32)-2
		digits := powersOfTen[count-1] + random.Uint64N(9*powersOfTen[count-1])
		if !plainlySurvives(digits, scale) {
			continue
		}
		plain++
		if !survivesByPrinting(digits, -scale, count) {
			t.Fatalf("%de%d does not survive", digits, -scale)
		}
	}
	if plain < 50_000 {
		t.Errorf("only %d plainly survived", plain)
	}
}
