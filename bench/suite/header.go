package suite

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/scanbench/scanbench/bench/internal/sheet"
	"github.com/scanbench/scanbench/internal/lazy"
)

// fields are the names that a sheet's columns can have.
var fields = []string{
	"id", "patient", "scan", "study", "sequences", "images", "mask", "labels", "structures", "image_labels", "attention", "parcellation", "visits",
	"views", "bodypart",
	"history", "ehr", "findings", "turns", "tests", "task", "protocol", "question", "options",
	"diagnosis", "accept", "answer", "lesion", "rationale", "level", "tags",
}

// aliases stand for a field in a sheet that lacks its own name.
var aliases = map[string]string{
	"caseid": "id", "case": "id", "caseno": "id", "casenumber": "id",
	"scanpath": "scan", "maskpath": "mask", "image": "images", "imagepath": "images",
	"clinicalhistory": "history", "finding": "findings", "choices": "options", "tag": "tags",
	"finaldiagnosis": "diagnosis", "golddiagnosis": "diagnosis", "correctanswer": "answer",
}

// lookalikes might mean a field, or might hold what no model should read, so
// they stay tags and get a warning.
var lookalikes = map[string]string{
	"patientid": "patient", "subject": "patient", "subjectid": "patient",
	"path": "scan", "folder": "scan", "file": "scan", "filename": "scan", "dicom": "scan", "nifti": "scan",
	"seg": "mask", "segmentation": "mask", "hx": "history", "presentation": "history", "report": "findings",
	"dx": "diagnosis", "label": "diagnosis", "gold": "diagnosis", "groundtruth": "diagnosis", "synonyms": "accept",
}

// A column says where a column's values go.
type column struct {
	name  string // as it is written
	field string
	key   string // the entry of the field, if the column holds only one
	part  string // of a turn
	alias bool
	extra bool // a tag that the sheet does not call one
}

var (
	// Any word can follow these, so it takes a dot or a colon: "EHR vendor" is no part of the record.
	namedEntry = lazy.Regexp(`(?is)^(ehr|tags?|sequences)\s*[.:]\s*(\S.*)$`)
	// The rest are matched with their words joined by single spaces.
	numbered    = lazy.Regexp(`^(image|accept|label)s? ?(\d{1,5})$`)
	optionEntry = lazy.Regexp(`^(?:option|choice)(?:s | ?)([a-z]|\d\d?)$`)
	lesionEntry = lazy.Regexp(`^lesion ?(type|side|region)$`)
	turnEntry   = lazy.Regexp(`^turns? ?(\d{1,3}) ?(text|images?|scan|visit|findings)?(?: ?\d{1,3})?$`)
	visitEntry  = lazy.Regexp(`^visits? ?(\d{1,3}) ?(scan|study|mask|when|date)?$`)
)

func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) })
}

// tagName spells a tag's name in one way, so that "Body System" is body_system.
func tagName(name string) string { return strings.Join(words(sheet.Clean(name)), "_") }

func parseColumn(name string) column {
	folded, spaced := sheet.Fold(name), strings.Join(words(name), " ")
	at := slices.IndexFunc(fields, func(field string) bool { return strings.ReplaceAll(field, "_", "") == folded })
	if at >= 0 {
		return column{name: name, field: fields[at]}
	}
	if field := aliases[folded]; field != "" {
		return column{name: name, field: field, alias: true}
	}
	if m := namedEntry().FindStringSubmatch(sheet.Clean(name)); m != nil {
		return column{name: name, field: parseColumn(m[1]).field, key: m[2]}
	}
	if m := numbered().FindStringSubmatch(spaced); m != nil {
		field := map[string]string{"image": "images", "accept": "accept", "label": "labels"}[m[1]]
		return column{name: name, field: field, key: m[2]}
	}
	if m := optionEntry().FindStringSubmatch(spaced); m != nil {
		return column{name: name, field: "options", key: m[1]}
	}
	if m := lesionEntry().FindStringSubmatch(spaced); m != nil {
		return column{name: name, field: "lesion", key: m[1]}
	}
	if m := turnEntry().FindStringSubmatch(spaced); m != nil {
		return column{name: name, field: "turns", key: m[1], part: m[2]}
	}
	m := visitEntry().FindStringSubmatch(spaced)
	if m != nil {
		return column{name: name, field: "visits", key: m[1], part: m[2]}
	}
	return extraColumn(name)
}

func extraColumn(name string) column {
	return column{name: name, field: "tags", key: name, extra: true}
}

func isColumn(name string) bool { return !parseColumn(name).extra }

// A header is the columns of a record, in order.
type header []column

func (h header) fits(record *sheet.Record) bool {
	return slices.EqualFunc(h, record.Fields, func(c column, f sheet.Field) bool { return c.name == f.Name })
}

func (h header) has(field string) bool {
	return slices.ContainsFunc(h, func(c column) bool { return c.field == field })
}

func parseHeader(record *sheet.Record) header {
	h, own := make(header, len(record.Fields)), map[string]bool{}
	letters := map[string]int{}
	for i, field := range record.Fields {
		h[i] = parseColumn(field.Name)
		own[h[i].field] = own[h[i].field] || !h[i].alias && h[i].key == ""
		folded := sheet.Fold(field.Name)
		if len(folded) == 1 {
			letters[folded] = i
		}
	}
	// Where the whole header is in capitals, they say nothing about an entry's name.
	capitals := !slices.ContainsFunc(h, func(c column) bool { return strings.ContainsFunc(c.name, unicode.IsLower) })
	// Columns such as "visit 1 date" are tags, unless the sheet gives the visits' scans.
	visitScans := slices.ContainsFunc(h, func(c column) bool {
		return c.field == "visits" && c.key != "" && (c.part == "scan" || c.part == "mask" || c.part == "" && !own["scan"])
	})
	for i, c := range h {
		if capitals {
			h[i].key = strings.ToLower(c.key)
		}
		if c.alias && own[c.field] || c.field == "visits" && c.key != "" && !visitScans {
			h[i] = extraColumn(c.name)
		}
	}
	// Beside a question, columns A, B, C and so on are its options.
	_, second := letters["b"]
	if second && own["question"] && !h.has("options") {
		for letter := 'a'; letter <= 'z'; letter++ {
			i, found := letters[string(letter)]
			if !found {
				break
			}
			h[i] = column{name: h[i].name, field: "options", key: string(letter)}
		}
	}
	return h
}

// doubt returns a warning for an extra column that looks like a field which the header lacks.
func (h header) doubt(c column) string {
	if !c.extra {
		return ""
	}
	meant := lookalikes[sheet.Fold(c.name)]
	if meant == "" {
		meant = sheet.Suggest(c.name, slices.DeleteFunc(slices.Clone(fields), h.has))
	}
	if entry, found := strings.CutPrefix(tagName(c.name), "ehr_"); found {
		meant = "ehr." + entry
	}
	if meant == "" || h.has(meant) || meant == "visits" || meant == "views" { // a column such as "visit" says which one a row is
		return ""
	}
	return fmt.Sprintf("did you mean %q? As it is, the column is only a tag; name it %q if that is right", meant, "tags."+tagName(c.name))
}
