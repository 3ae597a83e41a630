package terms

import (
	"slices"
	"strings"
	"testing"
)

func TestTableIsSound(t *testing.T) {
	v, broken := parseTable(table)
	if broken != nil {
		t.Errorf("links to no label: %q", broken)
	}
	for key, n := range v.names {
		if firm := slices.DeleteFunc(slices.Clone(n.readings), func(r reading) bool { return r.assumed }); len(firm) > 1 {
			t.Errorf("%q names both %s and %s", key, v.label(firm[0].id), v.label(firm[1].id))
		}
	}
	for i, c := range v.concepts {
		if slices.ContainsFunc(c.parents, func(p id) bool { return v.within(p, id(i)) }) {
			t.Errorf("%s is a kind of itself", c.label)
		}
	}
	t.Logf("%d diseases, %d names, %d abbreviations", len(v.concepts), len(v.names), len(v.abbreviations))
}

// Stemming can make two entries one: "secondaries" would capture "secondary".
func TestNoWordHasTwoEntries(t *testing.T) {
	text, _ := table.ReadFile("table/words.txt")
	owner := map[string]string{}
	for line := range tableLines(string(text)) {
		if title, ok := strings.CutPrefix(line, "["); ok {
			if _, known := classNames[strings.TrimSuffix(title, "]")]; !known {
				t.Errorf("no class %s", line)
			}
			continue
		}
		for entry := range strings.SplitSeq(line, ",") {
			for form := range strings.SplitSeq(entry, "|") {
				word := joinWords(scan(form))
				if other, taken := owner[word]; taken && other != entry {
					t.Errorf("%q is in %.30q and %.30q", word, other, entry)
				}
				owner[word] = entry
			}
		}
	}
}

// Every name must survive the reader's cues, fillers and longer names.
func TestEveryNameMatchesItsLabel(t *testing.T) {
	v := Builtin()
	for _, path := range []string{"table/neuro.txt", "table/general.txt"} {
		text, _ := table.ReadFile(path)
		for line := range tableLines(string(text)) {
			names := strings.Split(strings.TrimLeft(line, " *"), " | ")
			for _, name := range names[1:] {
				if name[0] == '<' || name[0] == '~' {
					continue
				}
				if m, why := v.Match("Likely "+strings.TrimPrefix(name, "?"), names[0], nil); m != Yes {
					t.Errorf("%q against %q: %s (%s)", name, names[0], m, why)
				}
			}
		}
	}
}

func TestHierarchyRunsOneWay(t *testing.T) {
	v := Builtin()
	for _, c := range v.concepts {
		for _, p := range c.parents {
			parent := v.label(p)
			if m, why := v.Match(c.label, parent, nil); m != Yes {
				t.Errorf("narrower %q against %q: %s (%s)", c.label, parent, m, why)
			}
			// In a benchmark of the brain, a bare "abscess" is a brain abscess.
			if v.Key(parent) != parent && v.concepts[p].vague || v.Key(parent) == v.Key(c.label) {
				continue
			}
			if m, why := v.Match(parent, c.label, nil); m != Undecided {
				t.Errorf("broader %q against %q: %s (%s)", parent, c.label, m, why)
			}
			if m, why := v.Match("No evidence of "+parent, c.label, nil); m != No {
				t.Errorf("denied %q against %q: %s (%s)", parent, c.label, m, why)
			}
		}
	}
}

func BenchmarkBuildTable(b *testing.B) {
	for b.Loop() {
		parseTable(table)
	}
}
