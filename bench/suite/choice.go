package suite

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/scanbench/scanbench/bench/internal/sheet"
	"github.com/scanbench/scanbench/internal/lazy"
	"github.com/scanbench/scanbench/internal/output/message"
)

// lettered matches the mark of an option: "A. ", "a) ", "(A) ", "A: " or "A=".
var lettered = lazy.Regexp(`(?:^|[\s;|,])\(?([A-Za-z])(?:\.\s|\s?[):=])`)

// optionEntries reads an object, text in which the options are lettered, or a list.
func optionEntries(value any) ([]entry, error) {
	if _, isObject := value.(map[string]any); isObject {
		return entries(value)
	}
	items, err := list(value)
	if err != nil {
		return nil, err
	}
	// An option that is lettered may hold a separator, and "C. difficile" is not lettered.
	text, isText := value.(string)
	if isText && !startAtTheirLetters(items) {
		cut := cutAtLetters(sheet.Clean(text))
		if len(cut) > 1 {
			items = cut
		}
	}
	found, marked := make([]entry, len(items)), startAtTheirLetters(items)
	for i, item := range items {
		if marked {
			item = item[lettered().FindStringIndex(item)[1]:]
		}
		found[i] = entry{strconv.Itoa(i + 1), item}
	}
	return found, nil
}

func isLetter(text string, position int) bool {
	return strings.EqualFold(text, string(rune('A'+position)))
}

func startAtTheirLetters(items []string) bool {
	for i, item := range items {
		at := lettered().FindStringSubmatchIndex(item)
		if at == nil || at[0] > 0 || !isLetter(item[at[2]:at[3]], i) {
			return false
		}
	}
	return len(items) > 1
}

// cutAtLetters cuts text that starts with A at B, then C, and so on.
func cutAtLetters(text string) (items []string) {
	var starts []int
	for _, at := range lettered().FindAllStringSubmatchIndex(text, -1) {
		if isLetter(text[at[2]:at[3]], len(starts)) && (len(starts) > 0 || at[0] == 0) {
			starts = append(starts, at[0])
		}
	}
	for i, start := range starts {
		items = append(items, strings.Trim(text[start:append(starts, len(text))[i+1]], " \t\n;|,"))
	}
	return items
}

func (w *row) setOption(name, text string) error {
	letter := strings.ToUpper(sheet.Fold(name))
	number, err := strconv.Atoi(letter)
	if err == nil && number >= 1 && number <= 26 {
		letter = string(rune('A' + number - 1))
	}
	if len(letter) != 1 || letter < "A" || letter > "Z" {
		return message.Errorf("%.40q does not name an option; use the letters A to Z, or the numbers 1 to 26", name)
	}
	return putEntry(&w.Options, letter, text)
}

var letterThenText = lazy.Regexp(`(?is)^(?:option )?\(?([a-z])(?:\s*[.):=-]\s*(.*))?$`)

// letterOf returns the option that an answer names: by its letter, its text, or both.
func letterOf(answer string, options map[string]string) (string, error) {
	m := letterThenText().FindStringSubmatch(answer)
	if m != nil {
		letter := strings.ToUpper(m[1])
		text, given := options[letter]
		if given && (m[2] == "" || strings.EqualFold(m[2], text)) {
			return letter, nil
		}
	}
	letters := slices.Sorted(maps.Keys(options))
	all := strings.Join(letters, ", ")
	letters = slices.DeleteFunc(letters, func(letter string) bool {
		return !strings.EqualFold(sheet.Plain(options[letter], false), sheet.Plain(answer, false))
	})
	if len(letters) == 1 {
		return letters[0], nil
	}
	if _, err := sheet.Number(answer, true); err == nil && len(letters) == 0 {
		return "", message.Errorf("%.40q could count the options from 0 or from 1; write the letter: one of %s", answer, message.Plain(all))
	}
	return "", message.Errorf("%.40q does not name one option; write the letter: one of %s", answer, message.Plain(all))
}
