package report

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/scanbench/scanbench/bench/record"
)

// settingsOf lists what a run was given, by the names in run.json. A path keeps
// only its last name, and servers' addresses are left out.
func settingsOf(m record.Manifest, s *record.Summary) []fact {
	m.Settings.Variants = nil // the ablation's table has them
	m.Settings.Atlas = lastName(m.Settings.Atlas)
	for _, path := range []*string{&m.Grading.Ontology, &m.Grading.Prompts, &m.Grading.Documents} {
		*path = lastName(*path)
	}
	m.Grading.BERTScore = record.BERTScore{} // its signature says it all
	all := slices.Concat([]fact{{"suite", m.Suite}}, flatten(m.Settings), flatten(m.Grading))
	return facts(append(all, fact{"bertscore", withoutFolders(s.BERTScore)})...)
}

func lastName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

// flatten lists the fields that are set in a value's JSON, in order of name.
func flatten(value any) []fact {
	var tree any
	data, _ := json.Marshal(value) // it was read from JSON
	decoder := json.NewDecoder(strings.NewReader(string(data)))
	decoder.UseNumber()
	_ = decoder.Decode(&tree)
	return leaves("", tree)
}

func leaves(name string, tree any) (all []fact) {
	switch tree := tree.(type) {
	case nil:
	case map[string]any:
		for _, field := range slices.Sorted(maps.Keys(tree)) {
			if field != "base_url" {
				all = append(all, leaves(strings.TrimSpace(name+" "+spaced(field)), tree[field])...)
			}
		}
	case []any:
		var words []string
		for i, item := range tree {
			if _, nested := item.(map[string]any); nested {
				all = append(all, leaves(fmt.Sprint(name, " ", i+1), item)...)
			} else {
				words = append(words, fmt.Sprint(item))
			}
		}
		all = append(all, fact{name, strings.Join(words, ", ")})
	default:
		all = append(all, fact{name, withoutFolders(fmt.Sprint(tree))})
	}
	return facts(all...)
}
