package encoder

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
)

// The architectures, as config.json names them.
const (
	BERT       = "bert"
	DistilBERT = "distilbert"
	RoBERTa    = "roberta"
)

// A Config is the shape of a model.
type Config struct {
	Type       string  `json:"model_type"`
	Vocabulary int     `json:"vocab_size"`
	Positions  int     `json:"max_position_embeddings"`
	Segments   int     `json:"type_vocab_size"`
	Width      int     `json:"hidden_size"`
	Inner      int     `json:"intermediate_size"`
	Layers     int     `json:"num_hidden_layers"`
	Heads      int     `json:"num_attention_heads"`
	Epsilon    float32 `json:"layer_norm_eps"`
	Padding    int32   `json:"pad_token_id"`
}

// ParseConfig reads config.json, and refuses a model that Encoder would run wrongly.
func ParseConfig(data []byte) (Config, error) {
	file := struct {
		Config
		Activation   string `json:"hidden_act"`
		PositionKind string `json:"position_embedding_type"`
		Decoder      bool   `json:"is_decoder"`
		// DistilBERT's names.
		Dim       int    `json:"dim"`
		HiddenDim int    `json:"hidden_dim"`
		NLayers   int    `json:"n_layers"`
		NHeads    int    `json:"n_heads"`
		Act       string `json:"activation"`
	}{Config: Config{Type: BERT, Segments: 2, Epsilon: 1e-12, Padding: 1}}
	if err := json.Unmarshal(data, &file); err != nil {
		return Config{}, fmt.Errorf("config.json: %w; fetch it again", err)
	}
	c := file.Config
	if c.Type == DistilBERT {
		c.Width, c.Inner, c.Layers, c.Heads, c.Segments, c.Epsilon = file.Dim, file.HiddenDim, file.NLayers, file.NHeads, 0, 1e-12
		file.Activation = file.Act
	}
	switch {
	case c.Type != BERT && c.Type != DistilBERT && c.Type != RoBERTa:
		return c, fmt.Errorf("the architecture %q is not supported; choose a BERT, DistilBERT or RoBERTa model", c.Type)
	case cmp.Or(file.Activation, "gelu") != "gelu" || cmp.Or(file.PositionKind, "absolute") != "absolute" || file.Decoder:
		return c, errors.New("only encoders with the gelu activation and absolute positions are supported; choose another model")
	case min(c.Vocabulary, c.Positions, c.Width, c.Inner, c.Layers, c.Heads) < 1 || c.Width%c.Heads != 0 ||
		c.Segments < 0 || c.Epsilon < 0 || c.firstPosition() < 0 || c.MaxTokens() < 3:
		return c, errors.New("config.json has sizes that are missing or impossible; fetch it again")
	}
	return c, nil
}

// MaxTokens returns the length of the longest text that the model takes.
func (c Config) MaxTokens() int { return c.Positions - c.firstPosition() }

// firstPosition is not 0 for RoBERTa, which counts on from its padding token's id.
func (c Config) firstPosition() int {
	if c.Type == RoBERTa {
		return int(c.Padding) + 1
	}
	return 0
}
