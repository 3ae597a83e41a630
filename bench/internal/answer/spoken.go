package answer

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/scanbench/scanbench/bench/internal/markup"
	"github.com/scanbench/scanbench/internal/lazy"
)

// Spoken returns what a reply says to its reader: no thoughts, no special tokens,
// and lines or headings in place of tags. Every parser starts from it.
func Spoken(reply string) string {
	reply, _, _ = markup.SplitThoughts(reply)
	isJSON := strings.HasPrefix(reply, "{") && json.Valid([]byte(reply))
	if isJSON {
		return boxTokens.Replace(clip(reply))
	}
	reply = strings.ReplaceAll(clip(markup.OwnTurn(reply)), "\r\n", "\n")
	if strings.Contains(reply, "<") {
		reply = untagged(latexBoxes(reply))
	}
	for _, speaker := range []string{"\nUser: ", "\nHuman: "} { // the model goes on to play the user
		reply, _, _ = strings.Cut(reply, speaker)
	}
	if strings.Contains(reply, "~~") {
		reply = struckOut().ReplaceAllString(reply, "")
	}
	return strings.TrimSpace(invisible.Replace(reply))
}

// clip bounds the work of every parser. A reply that is longer than a book's
// chapter has run away, and any answer stands at one of its ends.
func clip(reply string) string {
	const kept = 64 << 10 // bytes at each end
	if len(reply) <= 2*kept {
		return reply
	}
	return strings.ToValidUTF8(reply[:kept]+"\n"+reply[len(reply)-kept:], "")
}

var (
	struckOut = lazy.Regexp(`~~[^~\n]+~~`)
	invisible = strings.NewReplacer("\ufeff", "", "\u200b", "", "\u00a0", " ", "\u202f", " ")
	boxTokens = strings.NewReplacer(markup.BoxOpen, "", markup.BoxClose, "")
	shortBox  = lazy.Regexp(regexp.QuoteMeta(markup.BoxOpen) + `\s*([^\n{}<]+?)\s*` + regexp.QuoteMeta(markup.BoxClose))
)

// latexBoxes writes GLM's box as \boxed{}, where it holds one phrase of prose.
func latexBoxes(reply string) string {
	if !strings.Contains(reply, `":`) {
		reply = shortBox().ReplaceAllString(reply, `\boxed{$1}`)
	}
	return boxTokens.Replace(reply)
}

var (
	tag        = lazy.Regexp(`<(/?)([A-Za-z][\w-]*)(?: [\w-]+="[^"<>]*")* ?/?>`)
	inlineTags = []string{"b", "i", "u", "em", "strong", "span", "mark", "code", "sub", "sup"}
	working    = lazy.Regexp(`(?s)<reasoning>(.*?)</reasoning>`)
)

// untagged writes HTML and XML as plain lines. It leaves <answer> and <reasoning>,
// each under that one name, and what only looks like a tag: <step 1>, <Glioma>.
func untagged(reply string) string {
	closed := map[string]int{"br": 1, "li": 1}
	for _, m := range tag().FindAllStringSubmatch(reply, -1) {
		closed[strings.ToLower(m[2])] += len(m[1])
	}
	return tag().ReplaceAllStringFunc(reply, func(written string) string {
		m := tag().FindStringSubmatch(written)
		slash, name := m[1], strings.ToLower(m[2])
		heading := title(name)
		switch {
		case heading == "answer" || heading == "final answer":
			return "<" + slash + "answer>"
		case closed[name] == 0 || heading == "step":
			return written
		case slices.Contains(reasonTitles, heading) || heading == "reflection" || heading == "details":
			return "<" + slash + "reasoning>"
		case slices.Contains(inlineTags, name):
			return ""
		case slash != "":
			return "\n"
		case name == "li" || closed[name] > 1 && slices.Contains([]string{"diagnosis", "item", "dx"}, name):
			return "\n- "
		case slices.Contains(knownTitles, heading):
			return "\n" + heading + ":\n"
		}
		return "\n"
	})
}

// cutWorking takes the <reasoning> elements out of a reply that has more to say.
func cutWorking(reply string) (rest, reasoning string) {
	if !strings.Contains(reply, "<reasoning>") {
		return reply, ""
	}
	rest = strings.TrimSpace(working().ReplaceAllString(reply, "\n"))
	if rest == "" {
		return reply, ""
	}
	return rest, strings.TrimSpace(lastGroup(working(), reply))
}
