package evidence

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

// shapePatterns have # for any digit, and ~ for a low one.
var shapePatterns = strings.Split(
	"#|##|-#|+#|+#######|20~~0#~#|-20~~0#~#| 20~~0#~#|################|#.#|-#.##|#.###|##.#00|.#|#.|#.################|#e#|#.#e-#|"+
		"#,#|#,###|#,#0|#,###.#0|#.###,#0|#.###.###|~#.~##.~##.~##|#,##,###|# ###|#'###.#|+## ### ###| # |#%|$#.#|($#,###.#0)|-€#,##|#.### €|#-|(#)|USD #|#.# \t|#########\t|\t|USD#|20~~0#~# kr|-|# kg|#A|A#|#-#|##-##-##|"+
		"~###-0#-~#|20##-~~-~#|20##-02-2#|20##-#-#|20##/0#/~#|20##-0#-~# ~#:##|20##-0#-~#T~#:~#:~#.#0Z|20##-0#-1#T1#:1#:1#.#+~#:~0|"+
		"~#. #. 20##|~#/~#/20##|0#/0#/20##|#/#/##|#/~#/##|~#.0#.## ~#:##|#:##|~#:~#:~#.##0|~#:~#:~#,#|~#:1# PM|#:1#am|1#:1#:1#.##########|"+
		"~# Feb 20##|#Apr##|~#-JUN-##|Jan #, 20##|20##-Feb-~#|Mon, ~# Nov 20## ~#:~#:~# +0~00|Wed Feb ~# ~#:00:00 +0000 20##|~#/Sep/20##:~#:~#:~# -0#00|"+
		"true|NA|y|nan|| ", "|")

func fillPattern(random *rand.Rand, pattern string) []byte {
	text := []byte(pattern)
	for i, c := range text {
		switch c {
		case '#':
			text[i] = byte('0' + random.IntN(10))
		case '~':
			text[i] = byte('0' + random.IntN(4))
		}
	}
	return text
}

// countsOf tells which of a node's counts a cell of these forms adds to.
func countsOf(forms Forms) [2]bool { return [2]bool{forms.Has(Texts), forms.Has(Nulls)} }

func TestCellsOfAShapeAddNothingButCounts(t *testing.T) {
	random, matched := rand.New(rand.NewPCG(1, 2)), 0
	for range 20_000 {
		var n Node
		var text []byte
		near := random.IntN(len(shapePatterns))
		for range 1 + random.IntN(4) {
			text = fillPattern(random, shapePatterns[(near+random.IntN(2))%len(shapePatterns)])
			n.Cell(text, 1)
		}
		shape, ok := n.ShapeOf(text)
		for i := 0; ok && i < 10; i++ {
			var window Window
			for j, low := range shape.Low {
				window[j] = [...]byte{low, shape.High[j], text[j], low + byte(random.IntN(int(shape.High[j]-low)+1))}[random.IntN(4)]
				window[j] = min(max(window[j], low), shape.High[j])
			}
			if !shape.Calendar.HasDay(&window) || !shape.Calendar.HasHour(&window) {
				continue
			}
			matched++
			cell, want := window[:len(text)], n
			n.Cell(cell, 2)
			want.Count, want.Words, want.Blanks = n.Count, n.Words, n.Blanks
			if !reflect.DeepEqual(n, want) || countsOf(FormOf(cell)) != countsOf(shape.Forms) {
				t.Fatalf("%q has the shape of %q, but turns\n%+v into\n%+v", cell, text, want, n)
			}
		}
	}
	if matched < 100_000 {
		t.Errorf("only %d cells had a shape", matched)
	}
}
