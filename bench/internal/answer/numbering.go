package answer

import (
	"slices"
	"strings"

	"github.com/scanbench/scanbench/internal/lazy"
)

var (
	// Other ways to number an item: "1.Glioma", "**1**.", "#1", "[1]", "1 -", "1、", "1\.", a keycap.
	oddNumber = lazy.Regexp(`(?m)^([ \t]*)(?:> ?)*(?:\*\*(\d)\*\*[.):]?|#(\d)[.):]? |\[(\d)\]|(\d)(?:\\\.|[、．）]|\x{FE0F}?\x{20E3}| [-–—] |\) ?|\. )|(\d)\.(\pL))`)
	// firstItem matches a "1." that other text precedes.
	firstItem  = lazy.Regexp(`(?:^|[^\pL\d.#/-]|\pL{3}|\pL\.)(\**(?:\(?1[.)]|#1\b[.):]?|1:\s|\[1\]|1[、．]))\**\s*[\pL*"“\\]`)
	counted    = lazy.Regexp(`(?i)\b(?:type|grade|stage|class|image|figure|fig|slice|level|step|day|week|case|chiari|of) ?$`)
	firstPoint = lazy.Regexp(`[:>!]\**\s*([-•*] )\S`)
)

// ownItems puts the first item of a list on a line of its own, and numbers all
// items alike. Otherwise "Here is my list: 1. Glioma" would be an introduction,
// and the list would begin with its second item.
func ownItems(text string) string {
	lines := strings.Split(renumber(text), "\n")
	last, searched := "", 0 // the number of the last item, and the line after it
	for i, l := range lines {
		m := listItem().FindStringSubmatch(l)
		switch {
		case m == nil:
			at, sure := findFirstItem(l)
			if sure && last != "1" {
				lines[i], last, searched = breakAt(l, at), "1", i+1
			} else if i+1 < len(lines) && listItem().MatchString(lines[i+1]) {
				lines[i] = breakAtPoint(l)
			}
		case m[3] != "":
			number := strings.Trim(m[3], "().:")
			if number == "2" && last != "1" {
				breakLast(lines[searched:i])
			}
			last, searched = number, i+1
		}
	}
	return strings.Join(lines, "\n")
}

func renumber(text string) string {
	return oddNumber().ReplaceAllString(text, "$1$2$3$4$5$6. $7")
}

// findFirstItem returns where "1." stands in a line, or -1. It is sure of one that
// follows a colon or a tag, or that "2." follows.
func findFirstItem(line string) (at int, sure bool) {
	const reach = 12 // bytes; the longest word of counted, and more
	at = -1
	if !strings.Contains(line, "1") {
		return at, false
	}
	for _, m := range firstItem().FindAllStringSubmatchIndex(line, -1) {
		before := line[max(0, m[2]-reach):m[2]]
		if counted().MatchString(before) {
			continue
		}
		before = strings.TrimRight(before, " *")
		if strings.HasSuffix(before, ":") || strings.HasSuffix(before, "：") || strings.HasSuffix(before, ">") {
			return m[2], true
		}
		if at < 0 {
			at = m[2]
		}
	}
	return at, at >= 0 && strings.Contains(inlineItem().FindString(line[at:]), "2")
}

// breakLast breaks the last of the lines that holds a "1.".
func breakLast(lines []string) {
	for i, l := range slices.Backward(lines) {
		at, _ := findFirstItem(l)
		if at >= 0 {
			lines[i] = breakAt(l, at)
			return
		}
	}
}

func breakAtPoint(line string) string {
	m := firstPoint().FindStringSubmatchIndex(line)
	if m == nil || line[m[2]] == '*' && line[m[2]-1] == '*' { // the end of "**Note:** "
		return line
	}
	return breakAt(line, m[2])
}

func breakAt(line string, at int) string { return line[:at] + "\n" + renumber(line[at:]) }
