package suite

import (
	"maps"
	"slices"
	"strings"

	"github.com/scanbench/scanbench/bench/internal/sheet"
	"github.com/scanbench/scanbench/internal/lazy"
	"github.com/scanbench/scanbench/internal/output/message"
)

// isEmpty reports whether a value is a way of writing none. That depends on the
// field: "None" names no file, but it is a finding or an answer.
func isEmpty(field string, value any) bool {
	text, isText := value.(string)
	if !isText {
		return value == nil
	}
	text = sheet.Clean(text)
	switch field {
	case "tags":
		return text == ""
	case "answer", "options":
		return sheet.IsMissing(text) && !strings.EqualFold(text, "n/a")
	case "scan", "mask", "parcellation", "images", "study", "sequences", "labels", "structures", "task", "protocol", "level", "patient", "side":
		return sheet.IsMissing(text) || text == "-" || strings.EqualFold(text, "none")
	}
	return sheet.IsMissing(text)
}

// single returns a value that must be one piece of text.
func single(value any) (string, error) {
	switch value := value.(type) {
	case []any:
		if len(value) > 1 {
			return "", message.Errorf(`this is a list of %d, and there is room for one; other right answers go in "accept", and several scans in one folder`, len(value))
		}
		if len(value) == 0 {
			return "", nil
		}
		return single(value[0])
	case map[string]any:
		return "", message.Errorf("this is an object, %.40s; write it as text", sheet.Text(value))
	}
	return sheet.Text(value), nil
}

// lines returns prose. A list or an object gets a line for each item.
func lines(value any) string {
	var items []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			items = append(items, lines(item))
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			text := lines(value[name])
			if text != "" {
				items = append(items, sheet.Clean(name)+": "+text)
			}
		}
	default:
		return sheet.Text(value)
	}
	return strings.TrimSpace(strings.Join(items, "\n"))
}

// separators part the items of a list in a cell. A comma does not, since names hold commas.
const separators = ";|\n；"

// split cuts text at any of the marks, and drops what is blank.
func split(text, marks string) (items []string) {
	for item := range strings.FieldsFuncSeq(sheet.Clean(text), func(r rune) bool { return strings.ContainsRune(marks, r) }) {
		item = sheet.Clean(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

// list returns the items of a JSON list, empty ones included, or of text with separators.
func list(value any) ([]string, error) {
	items, isList := value.([]any)
	if !isList {
		text, err := single(value)
		return split(text, separators), err
	}
	var texts []string
	for _, item := range items {
		text, err := single(item)
		if err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return texts, nil
}

// afterPicture finds the one place where a comma cannot be part of a path.
var afterPicture = lazy.Regexp(`(?i)(\.(?:png|jpe?g|tiff?|gif|bmp|webp|dcm)"?)\s*,`)

func appendPaths(paths *[]string, value any) error {
	if text, isText := value.(string); isText {
		value = afterPicture().ReplaceAllString(text, "$1;")
	}
	names, err := list(value)
	for _, name := range names {
		if !isEmpty("images", name) {
			*paths = append(*paths, cleanPath(name))
		}
	}
	return err
}

// An entry is one name and value of a field that has several.
type entry struct {
	name  string // empty for an item that stands alone
	value any
}

// entries reads an object, or a list of items such as "1=necrosis" or "site: north".
func entries(value any) ([]entry, error) {
	var found []entry
	if object, isObject := value.(map[string]any); isObject {
		for _, name := range slices.Sorted(maps.Keys(object)) {
			found = append(found, entry{sheet.Clean(name), object[name]})
		}
		return found, nil
	}
	items, err := list(value)
	if len(items) == 1 { // commas serve too, if they separate nothing but pairs
		pairs := split(items[0], ",")
		if !slices.ContainsFunc(pairs, func(pair string) bool { return !strings.ContainsAny(pair, "=:") }) {
			items = pairs
		}
	}
	for _, item := range items {
		name, text, paired := strings.Cut(item, "=")
		if !paired {
			name, text, paired = strings.Cut(item, ":")
		}
		if !paired {
			name, text = "", item
		}
		found = append(found, entry{sheet.Clean(name), sheet.Clean(text)})
	}
	return found, err
}

// oneOf returns the choice that text spells, whatever its case and punctuation.
func oneOf(what, text string, choices []string, aliases map[string]string) (string, error) {
	folded := sheet.Fold(text)
	for _, choice := range choices {
		if text == choice || folded == sheet.Fold(choice) {
			return choice, nil
		}
	}
	if choice := aliases[folded]; choice != "" || text == "" {
		return choice, nil
	}
	for _, choice := range choices {
		if sheet.Suggest(text, []string{sheet.Fold(choice)}) != "" {
			return "", message.Errorf("there is no %s %.40q; did you mean %q?", message.Plain(what), text, message.Plain(choice))
		}
	}
	return "", message.Errorf(`there is no %s %.40q; write one of %s, or name the column "tags.%[1]s" if it means something else`, message.Plain(what), text, message.Plain(strings.Join(choices, ", ")))
}
