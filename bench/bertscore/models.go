package bertscore

import (
	"fmt"
	"strings"
)

const defaultModel = "roberta-large"

// A model is what is known of a checkpoint besides its files.
type model struct {
	owner, name string
	layer       int   // the one that agreed best with people's ratings on WMT16
	baseline    Score // the mean score of unrelated English texts at that layer
}

// Layers and baselines are those that the bert-score package publishes.
var models = []model{
	{"FacebookAI", "roberta-large", 17, Score{0.83150584, 0.8314941, 0.83122575}},
	{"FacebookAI", "roberta-base", 10, Score{0.8146725, 0.8146619, 0.814463}},
	{"google-bert", "bert-base-uncased", 9, Score{0.35375935, 0.3537393, 0.35219112}},
	{"distilbert", "distilbert-base-uncased", 5, Score{0.6666034, 0.66660464, 0.66620487}},
	{"FacebookAI", "roberta-large-mnli", 19, Score{}},
	{"google-bert", "bert-large-uncased", 18, Score{}},
	{"google-bert", "bert-base-multilingual-cased", 9, Score{}},
	{"google-bert", "bert-base-chinese", 8, Score{}},
	{"distilbert", "distilroberta-base", 5, Score{}},
	{"distilbert", "distilbert-base-multilingual-cased", 5, Score{}},
}

// lookUp finds a model by its short or its full name.
func lookUp(name string) model {
	for _, m := range models {
		if name == m.name || name == m.owner+"/"+m.name {
			return m
		}
	}
	return model{name: name}
}

// otherNames lists the names under which Python may have cached the model.
func (m model) otherNames() []string {
	if m.owner == "" {
		return nil
	}
	return []string{m.owner + "/" + m.name, m.name}
}

// baselineAt returns the baseline for a layer, 0 being the usual one.
func (m model) baselineAt(layer int) (Score, error) {
	if m.baseline != (Score{}) && (layer == 0 || layer == m.layer) {
		return m.baseline, nil
	}
	var known []string
	for _, m := range models {
		if m.baseline != (Score{}) {
			known = append(known, fmt.Sprintf("%s (layer %d)", m.name, m.layer))
		}
	}
	return Score{}, fmt.Errorf("no baseline for rescaling is known for this model and layer; turn rescaling off, or use %s", strings.Join(known, ", "))
}
