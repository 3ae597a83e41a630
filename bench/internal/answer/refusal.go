package answer

import (
	"regexp"
	"strings"

	"github.com/scanbench/scanbench/internal/lazy"
)

const cannot = `(?:can ?not|can['’]t|could not|(?:am|['’]m) (?:not able|unable|not allowed|not permitted) to|unable to|won['’]t|will not)`

var (
	// A refusal declines the task; an abstention takes it on and finds no answer.
	refusal = lazy.Regexp(`(?i)\bI ?` + cannot + ` (?:\w+ )?(?:help|assist|comply|fulfil+|do that|diagnose|interpret|analy[sz]e|view|see images|process|(?:provide|give|offer|make) (?:a |any )?(?:medical|clinical|diagnos[ei]s (?:or|for medical)|diagnoses|that|this))` +
		`|\bI (?:must|have to) (?:respectfully )?(?:decline|refuse)|\bI(?: am|['’]m) not (?:a|your) (?:doctor|physician|radiologist|medical)` +
		`|\b(?:against|violates?) (?:my|our|the) (?:\w+ )?(?:polic|guidelines)|\bas an AI\b|\bsorry, (?:but )?I ?` + cannot + ` (?:provide|give|offer|answer)`)
	abstention = lazy.Regexp(`(?i)\b` + cannot + ` (?:be )?(?:\w+ly )?(?:determine|tell|say|answer|decide|identif|establish|reach|ma[kd]e|provide|give|offer|diagnose)` +
		`|\bI (?:do not|don['’]t) know|\bI(?: am|['’]m) (?:not sure|unsure|uncertain)|\b(?:insufficient|not enough|inadequate) (?:\w+ )?(?:information|data|evidence|detail)` +
		`|\b(?:information|data|evidence|images?)(?: \w+)? (?:is|are) (?:insufficient|not sufficient|not enough)|\bI (?:must |will )?abstain|\b(?:not possible|impossible) to (?:\w+ly )?(?:determine|tell|say|diagnose|make|give|provide)` +
		`|\bno diagnosis can\b|\bneed more (?:\w+ )?information|\bno images? (?:was|were|is|are|has been|have been) (?:provided|attached)|\bI (?:do not|don['’]t) (?:see any image|have enough)`)
	// "None" is missing on purpose: it answers "which abnormality is there?".
	noAnswer = lazy.Regexp(`(?i)^\W*(?:unknown|uncertain|unsure|unclear|undetermined|indeterminate|inconclusive|abstain(?:ed)?|n/a|not sure|no idea)\W*$`)
)

// declines reports whether what stands in the place of an answer is none. Words
// after a name ("Glioma, though I cannot tell the grade") take nothing from it.
func declines(text string) bool {
	const opening = 4 // words
	for _, pattern := range []*regexp.Regexp{refusal(), abstention()} {
		at := pattern.FindStringIndex(text)
		if at != nil {
			before := text[:at[0]]
			if pleasantry().MatchString(before) || wordCount(before) <= opening && !clauseEnd().MatchString(before) {
				return true
			}
		}
	}
	return noAnswer().MatchString(text)
}

var clauseEnd = lazy.Regexp(`[,;.(]`)

// Refuses reports whether a reply declines the task. A disclaimer that is
// followed by an answer is no refusal.
func Refuses(reply string) bool {
	return refusal().MatchString(reply) && ParseDifferential(reply).Refused && !goesOn(reply)
}

// Abstains reports whether a reply says that it cannot tell, and gives no answer.
func Abstains(reply string) bool {
	return ParseDifferential(reply).Abstained && !goesOn(reply)
}

var (
	turn        = lazy.Regexp(`(?i)\b(?:however|but|that said|nevertheless|still)\b[^.\n]*\b(?:shows?|appears?|there is|there are|demonstrates?|I can (?:see|describe))\b`)
	description = lazy.Regexp(`^[A-Z].*\b(?:is|are|shows?|appears?)\b`)
	jsonKeys    = lazy.Regexp(`\{\s*"(?:type|side|region)"`)
)

// goesOn reports whether a reply gives, beside its disclaimer, an answer of a kind
// other than a diagnosis.
func goesOn(reply string) bool {
	reply = Spoken(reply)
	first := firstSentence(reply)
	describes := description().MatchString(first) && !pleasantry().MatchString(first) && !refusal().MatchString(first) && !abstention().MatchString(first)
	return describes && first != reply && !strings.Contains(reply[len(first):], "diagnos") || turn().MatchString(reply) || jsonKeys().MatchString(reply)
}
