package token

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// wordPiece is BERT's tokenizer (Devlin et al., 2019).
type wordPiece struct {
	vocabulary                          map[string]int32
	unknown                             int32
	lower, stripAccents, splitIdeograms bool
}

// A longer word, in characters, is unknown.
const longestWord = 100

func (w *wordPiece) appendIDs(ids []int32, text string, limit int) []int32 {
	for word := range strings.FieldsSeq(norm.NFC.String(w.clean(text))) {
		if w.stripAccents {
			word = strings.Map(dropMark, norm.NFD.String(word))
		}
		for word != "" {
			if len(ids) >= limit {
				return ids
			}
			end := strings.IndexFunc(word, isPunctuation)
			if end == 0 {
				_, end = utf8.DecodeRuneInString(word)
			} else if end < 0 {
				end = len(word)
			}
			ids, word = w.appendWord(ids, word[:end]), word[end:]
		}
	}
	return ids
}

// clean drops what cannot be seen, lowers the case one character at a time (so
// no sigma is final), and makes each ideogram a word.
func (w *wordPiece) clean(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\t' || r == '\n' || r == '\r' || unicode.Is(unicode.Z, r):
			b.WriteByte(' ')
		case r == utf8.RuneError || !unicode.IsGraphic(r):
		case w.splitIdeograms && unicode.Is(ideograms, r):
			b.WriteString(" " + string(r) + " ")
		case w.lower && r == 'İ':
			b.WriteString("i\u0307") // the one letter whose lower case is two characters
		case w.lower:
			b.WriteRune(unicode.ToLower(r))
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// appendWord takes the longest known piece again and again. A word that cannot
// be covered so is unknown as a whole.
func (w *wordPiece) appendWord(ids []int32, word string) []int32 {
	if utf8.RuneCountInString(word) > longestWord {
		return append(ids, w.unknown)
	}
	before, prefix := len(ids), ""
	for end := len(word); word != ""; {
		if end == 0 {
			return append(ids[:before], w.unknown)
		}
		if id, ok := w.vocabulary[prefix+word[:end]]; ok {
			ids, word, prefix = append(ids, id), word[end:], "##"
			end = len(word)
			continue
		}
		_, size := utf8.DecodeLastRuneInString(word[:end])
		end -= size
	}
	return ids
}

func dropMark(r rune) rune {
	if unicode.Is(unicode.Mn, r) {
		return -1
	}
	return r
}

// isPunctuation counts ASCII symbols such as $ and + too.
func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}

// The CJK blocks that BERT knows. Kana and Hangul are not among them.
var ideograms = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x3400, Hi: 0x4dbf, Stride: 1},
		{Lo: 0x4e00, Hi: 0x9fff, Stride: 1},
		{Lo: 0xf900, Hi: 0xfaff, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2a6df, Stride: 1},
		{Lo: 0x2a700, Hi: 0x2ceaf, Stride: 1},
		{Lo: 0x2f800, Hi: 0x2fa1f, Stride: 1},
	},
}
