package sheet

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/scanbench/scanbench/internal/lazy"
)

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == 0 || r == '\ufeff' || r == '\u200b' }

func isBlank(text string) bool { return strings.TrimLeftFunc(text, isSpace) == "" }

var plainSpace = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\u202f", " ")

// Clean takes out of text what saving or pasting it can change: the space around
// it, the kind of space and line end, and whether accents are characters of their own.
func Clean(text string) string {
	text = strings.TrimFunc(text, isSpace)
	if strings.Contains(text, "\r") || strings.Contains(text, "\u00a0") || strings.Contains(text, "\u202f") {
		text = plainSpace.Replace(text)
	}
	return norm.NFC.String(text)
}

// Text returns a value as clean text: "" for nil, a number in its shortest
// form, and a list or object as JSON.
func Text(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return Clean(value)
	case json.Number:
		// A whole number keeps all its digits, since it may be an id.
		number, err := value.Float64()
		if err == nil && strings.ContainsAny(string(value), ".eE") {
			return formatNumber(number)
		}
		return string(value)
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it came from JSON
	return strings.TrimSpace(text.String())
}

func formatNumber(number float64) string {
	size := math.Abs(number)
	if size >= 1e21 || size > 0 && size < 1e-9 {
		return strconv.FormatFloat(number, 'g', -1, 64)
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

var (
	wholeWithPoint = lazy.Regexp(`^(-?(?:0|[1-9]\d*))\.00?$`)
	scientific     = lazy.Regexp(`^-?\d([.,]\d+)?[eE][-+]\d+$`)
	commaDecimal   = lazy.Regexp(`^-?(0|[1-9]\d*),\d+$`)
)

// Plain is Text for a value of no known type, in the one spelling that every
// way of saving it shares: 2 for 2.0, 61.5 for 6.15E+01 (and for 61,5 with
// decimalComma), true for TRUE. Anything else, such as 007, 1.10 or 250,000, is kept.
func Plain(value any, decimalComma bool) string {
	text := Text(value)
	switch {
	case text == "" || len(text) > 32:
	case strings.EqualFold(text, "true"), strings.EqualFold(text, "false"):
		return strings.ToLower(text)
	case text[0] > '9':
	case wholeWithPoint().MatchString(text):
		return text[:strings.IndexByte(text, '.')]
	case scientific().MatchString(text), decimalComma && commaDecimal().MatchString(text) && !threeDecimal().MatchString(text):
		number, err := Number(text, false)
		if err == nil {
			return formatNumber(number)
		}
	}
	return text
}

var (
	decimal      = lazy.Regexp(`^[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?$`)
	threeDecimal = lazy.Regexp(`^[-+]?[1-9]\d{0,2},\d{3}$`)
)

// Number reads a number with a decimal point or a decimal comma. Without
// decimalComma, 1,234 could be either of two numbers, and is an error.
func Number(text string, decimalComma bool) (float64, error) {
	plain := strings.ReplaceAll(norm.NFKC.String(Clean(text)), "−", "-")
	if !decimalComma && threeDecimal().MatchString(plain) {
		return 0, fmt.Errorf("%q can be read in two ways; write %s or %s", text, strings.ReplaceAll(plain, ",", "."), strings.ReplaceAll(plain, ",", ""))
	}
	number, err := strconv.ParseFloat(strings.ReplaceAll(plain, ",", "."), 64)
	if err != nil || !decimal().MatchString(plain) {
		return 0, fmt.Errorf("%.40q is not a number", text)
	}
	return number, nil
}

// IsMissing reports whether text is what R, pandas or a database writes for no
// value. "None" is not: it is an answer.
func IsMissing(text string) bool {
	switch text {
	case "", "NA", "N/A", "n/a", "NaN", "nan", "<NA>", "NULL", "null", `\N`:
		return true
	}
	return false
}

// Fault returns an error if text is what a spreadsheet shows for a formula that failed.
func Fault(text string) error {
	switch text {
	case "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!":
		return fmt.Errorf("%s is a spreadsheet's error, not a value; fix the formula, or empty the cell", text)
	case notCalculated:
		return fmt.Errorf("the cell's formula has never been calculated; open the workbook in a spreadsheet and save it")
	}
	return nil
}

// Bool reads yes or no, in the spellings that people and spreadsheets use.
func Bool(value any) (bool, error) {
	text := Plain(value, true)
	switch strings.TrimSuffix(strings.ToLower(norm.NFKC.String(text)), ".") {
	case "yes", "y", "true", "1", "x", "✓":
		return true, nil
	case "no", "n", "false", "0":
		return false, nil
	default:
		return false, fmt.Errorf("%.40q is neither yes nor no", text)
	}
}
