package evidence

import (
	"encoding/binary"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/spelling"
)

// Names, streets and ids often start like a date or a number. This file tells them by their first letters.

// HasNameOrStreet is HasWord for texts such as Mary, 12 High St. or 0035g00, which have a word
// that no number or date has. It needs room for a Window from the text's start on.
func (n *Node) HasNameOrStreet(text []byte) bool {
	if len(text) == 0 || len(text) > n.Length.N || cap(text) < commonWindow {
		return false
	}
	if !n.Clues.Has(NoDash) || isPadding(text[len(text)-1]) {
		return false
	}
	window := (*Window)(text[:commonWindow])
	digits := digitsInWord(wordAt(window, 0))
	if digits > 0 && !n.Clues.Has(Garbled) && len(text) < shortestID {
		return false
	}
	if digits == 0 && (!startsWord[text[0]] || len(text) <= longestKeyword && keyword(text) != 0) {
		return false
	}
	// After the colon of a time, words may be joined, as in PMEST.
	for at := digits; at < min(len(text), commonWindow/2-1) && text[at] != ':'; at++ {
		if at > digits && text[at] != ' ' {
			continue
		}
		start := at + oneIf(text[at] == ' ')
		if letters := firstLetters(wordAt(window, start) & lowBytes(len(text)-start)); !vocabulary.mayHave(letters) {
			return len(text)-at > spelling.LongestUnit+1 || !isMeasure(text)
		}
	}
	return !slices.ContainsFunc(text, isNoLetter) // such as May or USD
}

func isNoLetter(c byte) bool { return !isLetter(c) }

// lowBytes masks that many bytes of a word, or all of them.
func lowBytes(count int) uint64 { return 1<<(8*uint(count)) - 1 }

// firstLetters keeps the ASCII letters that a word starts with, in lower case.
func firstLetters(word uint64) uint64 {
	lower := word | 0x20*everyByte
	others := (word | (lower - 'a'*everyByte) | ('z'*everyByte - lower)) & highBits
	return lower & ((others&-others)>>7 - 1)
}

// hashSet has a bit for the hash of each of its words.
type hashSet [1 << 9]uint64

func hashOf(word uint64) uint64 { return word * mix >> (64 - 15) }

func (set *hashSet) add(word uint64) { set[hashOf(word)/64] |= 1 << (hashOf(word) % 64) }

func (set *hashSet) mayHave(word uint64) bool {
	return set[hashOf(word)/64]&(1<<(hashOf(word)%64)) != 0
}

// vocabulary holds the firstLetters of each word in spelling's, and of a text that starts with none.
var vocabulary = func() (set hashSet) {
	set.add(0)
	for _, text := range spelling.Vocabulary() {
		var word [8]byte
		copy(word[:], strings.TrimSpace(text))
		set.add(firstLetters(binary.LittleEndian.Uint64(word[:])))
	}
	return set
}()
