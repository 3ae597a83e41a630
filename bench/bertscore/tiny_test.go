package bertscore

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// No size is a multiple of a kernel's.
const (
	tinyWidth, tinyHeads, tinyInner = 36, 3, 70
	tinyLayers, tinyPositions       = 3, 40
)

// A tiny model has random weights, and a forward pass that is slow and obvious.
type tiny struct {
	kind    string
	config  map[string]any
	tokens  []string
	tensors map[string][][]float64 // a vector is one row
	rename  *strings.Replacer      // from BERT's names to those in the file
}

func newTiny(kind string) *tiny {
	m := &tiny{kind: kind, tensors: map[string][][]float64{}, rename: strings.NewReplacer()}
	m.tokens = strings.Fields("[PAD] [UNK] [CLS] [SEP] [MASK] a mass in the left right lobe no . ##s")
	m.config = map[string]any{
		"hidden_size": tinyWidth, "num_attention_heads": tinyHeads, "intermediate_size": tinyInner, "num_hidden_layers": tinyLayers,
		"type_vocab_size": 2, "layer_norm_eps": 0.01, "pad_token_id": 0,
	}
	switch kind {
	case "roberta":
		m.tokens = append(strings.Fields("<s> <pad> </s> <unk> <mask>"), strings.Split("Ġabcdefghijklmnopqrstuvwxyz.", "")...)
		m.config["pad_token_id"] = 1
	case "distilbert":
		m.config = map[string]any{"dim": tinyWidth, "n_heads": tinyHeads, "hidden_dim": tinyInner, "n_layers": tinyLayers}
		m.rename = strings.NewReplacer("encoder.", "transformer.", "self.query", "q_lin", "self.key", "k_lin", "self.value", "v_lin",
			"attention.output.dense", "attention.out_lin", "attention.output.LayerNorm", "sa_layer_norm",
			"intermediate.dense", "ffn.lin1", "output.dense", "ffn.lin2", "output.LayerNorm", "output_layer_norm")
	}
	m.config["model_type"], m.config["vocab_size"], m.config["max_position_embeddings"] = kind, len(m.tokens), tinyPositions

	rng := rand.New(rand.NewPCG(1, 2))
	add := func(name string, rows, cols int, mean float64) {
		for range rows {
			row := make([]float64, cols)
			for i := range row {
				row[i] = float64(float32(mean + 0.15*rng.NormFloat64()))
			}
			m.tensors[name] = append(m.tensors[name], row)
		}
	}
	linear := func(name string, out, in int) { add(name+".weight", out, in, 0); add(name+".bias", 1, out, 0) }
	norm := func(name string) { add(name+".weight", 1, tinyWidth, 1); add(name+".bias", 1, tinyWidth, 0) }
	add("embeddings.word_embeddings.weight", len(m.tokens), tinyWidth, 0)
	add("embeddings.position_embeddings.weight", tinyPositions, tinyWidth, 0)
	if kind != "distilbert" {
		add("embeddings.token_type_embeddings.weight", 2, tinyWidth, 0)
	}
	norm("embeddings.LayerNorm")
	for i := range tinyLayers {
		block := fmt.Sprintf("encoder.layer.%d.", i)
		for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			linear(block+"attention."+name, tinyWidth, tinyWidth)
		}
		norm(block + "attention.output.LayerNorm")
		linear(block+"intermediate.dense", tinyInner, tinyWidth)
		linear(block+"output.dense", tinyWidth, tinyInner)
		norm(block + "output.LayerNorm")
	}
	return m
}

// save writes the model to a new folder called name.
func (m *tiny) save(t testing.TB, name string) string {
	dir := filepath.Join(t.TempDir(), name)
	must(t, os.Mkdir(dir, 0o777))
	write := func(name string, data []byte) { must(t, os.WriteFile(filepath.Join(dir, name), data, 0o666)) }
	asJSON := func(value any) []byte {
		data, err := json.Marshal(value)
		must(t, err)
		return data
	}
	write("config.json", asJSON(m.config))
	ids := map[string]int{}
	for id, token := range m.tokens {
		ids[token] = id
	}
	write("tokenizer.json", asJSON(map[string]any{"model": map[string]any{"vocab": ids}}))

	header, data := map[string]any{}, []byte{}
	for _, name := range slices.Sorted(maps.Keys(m.tensors)) {
		rows, start := m.tensors[name], len(data)
		for _, x := range slices.Concat(rows...) {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(x)))
		}
		shape := []int{len(rows), len(rows[0])}
		if len(rows) == 1 {
			shape = shape[1:]
		}
		header[m.rename.Replace(name)] = map[string]any{"dtype": "F32", "shape": shape, "data_offsets": []int{start, len(data)}}
	}
	text := asJSON(header)
	write(weightsFile, slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text, data))
	return dir
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

func (m *tiny) linear(name string, x []float64) (y []float64) {
	for i, row := range m.tensors[name+".weight"] {
		y = append(y, dot(row, x)+m.tensors[name+".bias"][0][i])
	}
	return y
}

// norm normalises the sum of its terms.
func (m *tiny) norm(name string, terms ...[]float64) []float64 {
	x, mean := make([]float64, tinyWidth), 0.0
	for _, term := range terms {
		for i, v := range term {
			x[i] += v
			mean += v / tinyWidth
		}
	}
	epsilon, _ := m.config["layer_norm_eps"].(float64)
	deviation := math.Sqrt(dot(x, x)/tinyWidth - mean*mean + epsilon)
	for i := range x {
		x[i] = (x[i]-mean)/deviation*m.tensors[name+".weight"][0][i] + m.tensors[name+".bias"][0][i]
	}
	return x
}

func (m *tiny) forward(ids []int32, layers int) (x [][]float64) {
	for position, id := range ids {
		if m.kind == "roberta" {
			position += 2
		}
		terms := [][]float64{m.tensors["embeddings.word_embeddings.weight"][id], m.tensors["embeddings.position_embeddings.weight"][position]}
		if m.kind != "distilbert" {
			terms = append(terms, m.tensors["embeddings.token_type_embeddings.weight"][0])
		}
		x = append(x, m.norm("embeddings.LayerNorm", terms...))
	}
	for layer := range layers {
		block := fmt.Sprintf("encoder.layer.%d.", layer)
		for i, context := range m.attend(block+"attention.self.", x) {
			attended := m.norm(block+"attention.output.LayerNorm", x[i], m.linear(block+"attention.output.dense", context))
			inner := m.linear(block+"intermediate.dense", attended)
			for j, v := range inner {
				inner[j] = v * (1 + math.Erf(v/math.Sqrt2)) / 2
			}
			x[i] = m.norm(block+"output.LayerNorm", attended, m.linear(block+"output.dense", inner))
		}
	}
	return x
}

func (m *tiny) attend(name string, x [][]float64) (contexts [][]float64) {
	const size = tinyWidth / tinyHeads
	var keys, values [][]float64
	for _, token := range x {
		keys, values = append(keys, m.linear(name+"key", token)), append(values, m.linear(name+"value", token))
	}
	for _, token := range x {
		query, context := m.linear(name+"query", token), make([]float64, tinyWidth)
		for i := range context {
			head, total := i/size*size, 0.0
			for j := range x {
				weight := math.Exp(dot(query[head:][:size], keys[j][head:]) / math.Sqrt(size))
				context[i] += weight * values[j][i]
				total += weight
			}
			context[i] /= total
		}
		contexts = append(contexts, context)
	}
	return contexts
}

// score follows the paper's formulas.
func (m *tiny) score(candidate, reference []int32, layers int, weight func(id int32) float64) Score {
	greedy := func(from, to []int32) float64 {
		var sum, total float64
		others := m.forward(to, layers)
		for i, a := range m.forward(from, layers) {
			best := -1.0
			for _, b := range others {
				best = max(best, dot(a, b)/math.Sqrt(dot(a, a)*dot(b, b)))
			}
			sum, total = sum+weight(from[i])*best, total+weight(from[i])
		}
		return sum / total
	}
	p, r := greedy(candidate, reference), greedy(reference, candidate)
	return Score{p, r, 2 * p * r / (p + r)}
}
