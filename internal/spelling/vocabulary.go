package spelling

import "slices"

// Vocabulary lists the units, names and literal texts that may be a piece of a number, an amount or a moment.
func Vocabulary() []string {
	const exponent = "e"
	texts := slices.Concat(units, []string{exponent, string(Credit), string(Debit)})
	for _, e := range elements {
		for _, w := range e.words {
			texts = append(texts, w.text)
		}
	}
	for _, e := range momentElements {
		texts = append(texts, e.literal)
	}
	return texts
}
