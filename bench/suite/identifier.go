package suite

import (
	"maps"
	"slices"
	"strings"

	"github.com/scanbench/scanbench/internal/lazy"
)

// identifying matches the name of a field that identifies a patient, once its
// case, spaces and punctuation are gone.
var identifying = lazy.Regexp(`^((patient|pt)s?(id|no|number|name)|` +
	`(patient|pt)?s?(mrn|ssn|dob|dateofbirth|birthdate|birthday|(home|street|email)?address|postcode|postalcode|zipcode|` +
	`(home|cell|mobile)?phone(number)?|telephone|telecom|email|initials|identifier)s?|` +
	`(patient)?(full|first|middle|last|given|family|maiden|sur|fore)names?|names?|nextofkin|emergencycontacts?|` +
	`(nhs|hospital|accession|medicalrecord|record|chart|insurance|socialsecurity)(no|number|id)|accession)$`)

var notLetters = lazy.Regexp(`[^a-z]`)

func fieldKey(field string) string { return notLetters().ReplaceAllString(strings.ToLower(field), "") }

func identifies(field string) bool { return identifying().MatchString(fieldKey(field)) }

// Keys of fields, as fieldKey gives them.
var (
	// What these hold has a name of its own: a drug, a test or a disease.
	thingField = lazy.Regexp(`medic|meds|drug|prescri|lab|test|result|diagnos|condition|problem|allerg|procedure|surger|imag|stud|scan|vital|` +
		`symptom|sign|exam|treat|therap|regimen|vaccin|immuni|observ|finding|panel|score|scale|gene|marker|device|order|morbid|infect|culture|` +
		`analyte|component|cod(e|ing)|blood|csf|patholog|investig|pmh|complaint|disease|lesion`)
	personField = lazy.Regexp(`patient|demograph|person|contact|family|relative|team|staff|doctor|physician|provider|examiner|prescriber|therapist|ologist|by$`)
	// An object with one of these is a measurement or a dose, wherever it stands.
	measureField = lazy.Regexp(`^(value|result|units?|dose|dosage|frequency|route)$`)
)

var personsName = lazy.Regexp(`^\p{Lu}[\pL'-]+,?(?: \p{Lu}[\pL'.-]*){1,3}$`)

// dropIdentifiers returns a record without the fields that identify a patient, at
// any depth, and adds their names to dropped. holder is the field that holds the value.
func dropIdentifiers(value any, holder string, dropped map[string]bool) any {
	switch value := value.(type) {
	case []any:
		kept := []any{}
		for _, item := range value {
			field := pairedField(item)
			if field != "" {
				dropped[field] = true
				continue
			}
			kept = append(kept, dropIdentifiers(item, holder, dropped))
		}
		return kept
	case map[string]any:
		thing := isThing(value, holder)
		for field, inner := range value {
			key := fieldKey(field)
			text, _ := inner.(string)
			switch {
			case isBareName(field) && thing:
			case identifies(field), key == "id" && personField().MatchString(holder), key == "patient" && personsName().MatchString(text):
				delete(value, field)
				dropped[field] = true
				continue
			}
			if !thing || personField().MatchString(key) {
				value[field] = dropIdentifiers(inner, key, dropped)
			} else {
				value[field] = dropIdentifiers(inner, holder+key, dropped) // a part of a test is no person
			}
		}
	}
	return value
}

func isBareName(field string) bool { return fieldKey(field) == "name" || fieldKey(field) == "names" }

// isThing reports whether the "name" of an object is surely not a person's.
func isThing(object map[string]any, holder string) bool {
	fields := slices.Collect(maps.Keys(object))
	identifier := func(field string) bool { return identifies(field) && !isBareName(field) }
	measure := func(field string) bool { return measureField().MatchString(fieldKey(field)) }
	if holder == "" || personField().MatchString(holder) || slices.ContainsFunc(fields, identifier) {
		return false
	}
	return thingField().MatchString(holder) || slices.ContainsFunc(fields, measure)
}

// pairedField returns the identifying field that an item of a list gives as a pair,
// ["MRN", 123] or {"key": "MRN", "value": 123}, or "".
func pairedField(item any) string {
	var names []any
	switch item := item.(type) {
	case []any:
		if len(item) == 2 {
			names = item[:1]
		}
	case map[string]any:
		for _, field := range slices.Sorted(maps.Keys(item)) {
			if slices.Contains([]string{"key", "field", "name", "label", "type"}, fieldKey(field)) {
				names = append(names, item[field])
			}
		}
	}
	for _, name := range names {
		field, _ := name.(string)
		if identifies(field) {
			return fieldKey(field) // its digits could be the identifier itself
		}
	}
	return ""
}

const (
	capitalised = `\p{Lu}[\pL'’-]+`
	month       = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`
	date        = `(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{8}|(?:the )?\d{1,2}(?:st|nd|rd|th)?(?: of)?[- ]?` + month + `,?[- ]?\d{2,4}|` + month + ` \d{1,2}(?:st|nd|rd|th)?,? \d{4})`
	age         = `(?:(?:an? )?\d{1,3}[- ]?(?:years?|yrs?|y/?o|y\.o|months?|[MF]\b)|aged? \d)`
)

// identifyingText lists what free text can give away. The first group of a pattern,
// if it has one, is a name only if notAPerson does not match it.
var identifyingText = []struct {
	what    string
	pattern lazy.Pattern
}{
	{"a name", lazy.Regexp(`\b(?:Mrs?|Ms|Miss|Mx|Dr|Prof)\.? ` + capitalised)},
	{"a name", lazy.Regexp(`(?m)(?:(?:^|[.,;] *)(?i:name|patient|pt)|(?i:(?:patient(?:'s)?|full|first|last|family) name|surname))(?: ?[:=]| is) ?(` + capitalised + `)`)},
	{"a name", lazy.Regexp(`\b(?:[Pp]atient|[Pp]t|named),? (` + capitalised + ` \p{Lu}\p{Ll}+)`)},
	{"a name", lazy.Regexp(`(?m)(?:^|[.:] )(` + capitalised + `,?(?: \p{Lu}\.?)? ` + capitalised + `)(?:,| is| was| \() ?(?:` + age + `|\d{1,3}[,)])`)},
	{"a date of birth", lazy.Regexp(`(?i)\b(?:d\.?o\.?b\.?|date of birth|birth ?date|born(?: on)?)(?: is| was)?\W{0,3}` + date)},
	{"a record number", lazy.Regexp(`(?i)\b(?:MRN|SSN|NHS|URN|(?:patient|pt|hospital) ?id|accession|medical record|(?:record|hospital|chart|unit|patient|case|MR) ?(?:number|no\b|#))(?: number| no| is)?\W{0,3}[a-z]{0,3}-?\d[\d -]{3,}\d`)},
	{"a record number", lazy.Regexp(`\b\d{3}-\d{2}-\d{4}\b`)},
	{"an email address", lazy.Regexp(`\w@[\w-]+\.\pL{2}`)},
}

var notAPerson = lazy.Regexp(`(?i)\b(?:an?|the|this|male|female|man|woman|boy|girl|adult|child|elderly|young|healthy|previously|right|left|unknown|anonymous|` +
	`redacted|withheld|history|presents?|presented|patient|case|clinical|information|caucasian|asian|african|hispanic|white|black)\b`)

// identifiersIn returns the kinds of identifier that text seems to hold, and never their words.
func identifiersIn(text string) (kinds []string) {
	for _, sign := range identifyingText {
		found := slices.ContainsFunc(sign.pattern().FindAllStringSubmatch(text, -1), func(m []string) bool {
			return len(m) == 1 || !notAPerson().MatchString(m[1])
		})
		if found && !slices.Contains(kinds, sign.what) {
			kinds = append(kinds, sign.what)
		}
	}
	return kinds
}
