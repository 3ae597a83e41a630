package encode

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
)

// A Provider names a form of request.
type Provider string

// The providers.
const (
	OpenAI    Provider = "openai"    // Chat Completions, which most other servers also take
	Anthropic Provider = "anthropic" // Messages
	Gemini    Provider = "gemini"    // generateContent
)

// Validate reports an unknown provider.
func (p Provider) Validate() error {
	if p != OpenAI && p != Anthropic && p != Gemini {
		return fmt.Errorf("%q is not a provider; use openai, anthropic or gemini", p)
	}
	return nil
}

// Params are the settings of a request. What is left at zero is not sent, since
// reasoning models refuse settings that others accept.
type Params struct {
	Model       string // Gemini takes it in the URL, so its body lacks it
	MaxTokens   int    // Anthropic requires one, and gets 16,000 for 0
	Temperature *float64

	// Effort is how hard a reasoning model thinks: a word such as "low" or
	// "high", or, for Anthropic and Gemini, a number of tokens.
	Effort string

	// Detail is OpenAI's image detail or Gemini's media resolution, such as
	// "low" or "high". Anthropic has no such setting.
	Detail string

	// Compatible marks a server other than OpenAI's own, which is sent
	// max_tokens in place of max_completion_tokens.
	Compatible bool
}

// Body returns the JSON body of the request that asks for prompt's next turn.
// Equal arguments give equal bytes.
func Body(provider Provider, prompt Prompt, params Params) ([]byte, error) {
	if err := provider.Validate(); err != nil {
		return nil, err
	}
	if t := params.Temperature; t != nil && (math.IsNaN(*t) || math.IsInf(*t, 0)) {
		return nil, fmt.Errorf("the temperature is %v; give a number", *t)
	}
	if len(prompt.Messages) == 0 {
		return nil, errors.New("the prompt has no message")
	}
	for i, message := range prompt.Messages {
		if message.Role != User && message.Role != Assistant {
			return nil, fmt.Errorf("message %d has the role %q; use user or assistant", i+1, message.Role)
		}
	}
	return newDraft(provider, prompt, params).bytes(), nil
}

// A draft is a request body with gaps where the images go. Its length is known
// before any base64 is written, so the images are copied only once.
type draft struct {
	text []byte
	gaps []gap
}

type gap struct {
	at   int // offset in text
	data []byte
}

func newDraft(provider Provider, prompt Prompt, params Params) *draft {
	d := new(draft)
	switch provider {
	case Anthropic:
		d.anthropic(prompt, params)
	case Gemini:
		d.gemini(prompt, params)
	default:
		d.openAI(prompt, params)
	}
	return d
}

// raw appends JSON as it is.
func (d *draft) raw(text string) { d.text = append(d.text, text...) }

// value appends JSON as it is, and then v as JSON.
func (d *draft) value(before string, v any) {
	text, _ := json.Marshal(v) // fails only for a temperature that Body refuses
	d.text = append(append(d.text, before...), text...)
}

// comma appends a comma, unless a list or an object has just been opened.
func (d *draft) comma() {
	if last := d.text[len(d.text)-1]; last != '[' && last != '{' {
		d.raw(",")
	}
}

// member appends one member to an open object.
func (d *draft) member(name string, v any) {
	d.comma()
	d.value(`"`+name+`":`, v)
}

// base64 appends JSON as it is, and then a string of prefix and data in base64.
func (d *draft) base64(before, prefix string, data []byte) {
	d.value(before, prefix)
	d.gaps = append(d.gaps, gap{len(d.text) - 1, data}) // inside the closing quote
}

func (d *draft) len() int {
	n := len(d.text)
	for _, g := range d.gaps {
		n += base64.StdEncoding.EncodedLen(len(g.data))
	}
	return n
}

func (d *draft) bytes() []byte {
	body, done := make([]byte, 0, d.len()), 0
	for _, g := range d.gaps {
		body = base64.StdEncoding.AppendEncode(append(body, d.text[done:g.at]...), g.data)
		done = g.at
	}
	return append(body, d.text[done:]...)
}

// filled returns m's parts without empty text, which Anthropic and Gemini
// refuse. A message with nothing in it, such as an empty reply, says so.
func (m Message) filled() []Part {
	parts := slices.DeleteFunc(slices.Clone(m.Parts), func(p Part) bool { return p.Image == nil && blank(p.Text) })
	if len(parts) == 0 {
		return []Part{{Text: "(empty)"}}
	}
	return parts
}
