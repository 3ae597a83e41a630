package answer

import (
	"strings"

	"github.com/scanbench/scanbench/internal/lazy"
)

var (
	boxOpen   = lazy.Regexp(`\\(?:boxed|fbox)\s*\{`)
	latexFont = lazy.Regexp(`\\(?:boxed|fbox|text\w*|math\w+|bf|rm|bm|boldsymbol|displaystyle|large|Large)\b\s*`)
	latexMark = strings.NewReplacer(`\(`, "", `\)`, "", `\[`, "", `\]`, "", `\ `, " ", `\,`, " ", `\;`, " ", `\!`, "", `\quad`, " ", "{", "", "}", "", "$", "")
	formula   = lazy.Regexp(`[=≈<>^\\]|^[\d\W]`)
)

// A box is a \boxed{...}: where it begins, and what it holds as plain text.
type box struct {
	at     int
	inside string
}

// boxes returns the outermost boxes that close and hold something.
func boxes(text string) []box {
	var all []box
	end := 0
	for _, at := range boxOpen().FindAllStringIndex(text, -1) {
		if at[0] < end {
			continue
		}
		depth := 1
		for end = at[1]; end < len(text) && depth > 0; end++ {
			switch text[end] {
			case '{':
				depth++
			case '}':
				depth--
			}
		}
		inside := strings.TrimSpace(withoutLaTeX(text[at[1]:end]))
		if depth == 0 && inside != "" {
			all = append(all, box{at[0], inside})
		}
	}
	return all
}

func withoutLaTeX(text string) string {
	return latexMark.Replace(latexFont().ReplaceAllString(text, ""))
}

// boxed returns what the last box holds.
func boxed(text string) (string, bool) {
	all := boxes(text)
	if all == nil {
		return "", false
	}
	return all[len(all)-1].inside, true
}

// boxedName is boxed for a diagnosis, which a formula in the working is not.
func boxedName(text string) (name string, found bool) {
	for _, b := range boxes(text) {
		if !formula().MatchString(plain(b.inside)) {
			name, found = plain(b.inside), true
		}
	}
	return name, found
}
