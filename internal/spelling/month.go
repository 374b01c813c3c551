package spelling

import (
	"strings"
	"unicode/utf8"
)

// The names of one month are joined by |, each before any that it starts with.
const (
	englishMonths = "january|jan february|feb march|mar april|apr may june|jun july|jul " +
		"august|aug september|sept|sep october|oct november|nov december|dec"

	// foreignMonths are German, French, Spanish, Portuguese, Italian, Dutch and Scandinavian. No two languages
	// give a word different months, as Finnish, Polish and Czech would.
	foreignMonths = "januari|januar|janvier|janv|janeiro|jänner|jän|enero|ene|gennaio|gen " +
		"februari|februar|febrero|febbraio|febr|février|févr|fév|fevereiro|fev " +
		"märz|mär|mrz|marzo|março|marts|mars|maart|mrt " +
		"aprile|avril|avr|abril|abr " +
		"mayo|maio|mai|maggio|mag|mei|maj " +
		"junio|juni|junho|juin|giugno|giu " +
		"julio|juli|julho|juillet|juil|luglio|lug " +
		"augustus|augusti|août|agosto|ago " +
		"septembre|septiembre|setembro|settembre|set " +
		"octobre|octubre|oktober|okt|ottobre|ott|outubro|out " +
		"novembre|novembro|noviembre " +
		"décembre|déc|dezember|dezembro|dez|diciembre|dicembre|dic|desember|des"
)

// Translation gives a month's three letters in English, and the foreign names that cutting would not turn into those.
type Translation struct {
	English string
	Foreign []string
}

// Translations lists the months in order.
func Translations() []Translation {
	english := strings.Fields(englishMonths)
	translations := make([]Translation, len(english))
	for i, names := range strings.Fields(foreignMonths) {
		t := &translations[i]
		t.English = english[i][:len("jan")]
		for name := range strings.SplitSeq(names, "|") {
			if !strings.HasPrefix(name, t.English) || utf8.RuneCountInString(name) < len(name) {
				t.Foreign = append(t.Foreign, name)
			}
		}
	}
	return translations
}

// MonthPattern admits the start of every name of some months, which count from 1, in lower case.
func MonthPattern(months ...int) string {
	var names []string
	for _, month := range months {
		t := Translations()[month-1]
		names = append(append(names, t.English), t.Foreign...)
	}
	return anyOf(names...)
}
