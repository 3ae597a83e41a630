package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/scanbench/scanbench/encode"
	"github.com/scanbench/scanbench/internal/lazy"
)

const chatPath = "/chat/completions"

var openAI = api{
	provider: encode.OpenAI,
	family:   string(encode.OpenAI),
	baseURL:  fixed("https://api.openai.com/v1"),
	baseEnv:  "OPENAI_BASE_URL",
	keys:     []keySource{{openAIKey, bearer}},
	root:     func(base string) string { return strings.TrimSuffix(strings.TrimSuffix(base, chatPath), responsesPath) },
	endpoint: func(encode.Params) string { return chatPath },
	parse:    parseOpenAI,
	batch:    openAIBatches{chatPath},
	adapt:    adaptOpenAI,
}

// reasoningModel matches OpenAI's models that refuse max_tokens. Whatever
// server offers one is a gateway to OpenAI.
var reasoningModel = lazy.Regexp(`(^|/)(gpt-[5-9]|o\d(-|$))`)

func adaptOpenAI(t *target, base *url.URL) {
	if responsesOnly().MatchString(t.params.Model) || strings.HasSuffix(strings.TrimRight(base.Path, "/"), responsesPath) {
		t.api = asResponses(t.api)
	}
	t.params.Compatible = !inDomain(base, "openai.com") && !reasoningModel().MatchString(t.params.Model)
	switch {
	case isAzure(base):
		t.useAzure(base)
	case inDomain(base, "openrouter.ai"):
		t.keys = []keySource{{openRouterKey, bearer}, {openAIKey, bearer}}
	}
}

// storeUnknown matches a complaint about the field itself. No other may take it out of a request.
var storeUnknown = lazy.Regexp(`(?i)(unknown|unrecognized|unsupported|extra)[^.;]{0,60}(: |['"])store\b`)

// amend returns the params that a server's refusal of a field calls for, or else
// the same ones. A gateway can hide which model it serves, and an old API version
// lacks "store". Each change is made once.
func amend(params encode.Params, f *failure) encode.Params {
	if f == nil || f.status != http.StatusBadRequest && f.status != http.StatusUnprocessableEntity {
		return params
	}
	switch {
	case params.Compatible && f.class == fatal && strings.Contains(f.message, "max_completion_tokens"):
		params.Compatible = false
	case !params.Compatible && storeUnknown().MatchString(f.message):
		params.OmitStore = true
	}
	return params
}

// The details of usage, which are the same in chat and in Responses.
type (
	inputDetails struct {
		Read    tokens `json:"cached_tokens"`
		Written tokens `json:"cache_write_tokens"`
	}
	outputDetails struct {
		Thoughts tokens `json:"reasoning_tokens"`
	}
)

type chatMessage struct {
	Content chatContent
	Refusal string

	// Compatible servers disagree on where thoughts go, and some fill two fields alike.
	ReasoningContent string                           `json:"reasoning_content"` // llama.cpp, older vLLM
	Reasoning        any                              // vLLM, Ollama, OpenRouter
	ReasoningDetails []struct{ Text, Summary string } `json:"reasoning_details"` // OpenRouter
}

func (m chatMessage) thoughts() string {
	var details strings.Builder
	for _, detail := range m.ReasoningDetails {
		details.WriteString(cmp.Or(detail.Text, detail.Summary))
	}
	reasoning, _ := m.Reasoning.(string)
	return cmp.Or(m.ReasoningContent, reasoning, details.String(), m.Content.thoughts)
}

// chatContent is a string, null or, on some servers, a list of parts.
type chatContent struct{ text, thoughts string }

func (c *chatContent) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, &c.text)
	}
	var parts []struct {
		Text     string
		Thinking any
	}
	if err := json.Unmarshal(data, &parts); err != nil {
		return err
	}
	var text, thoughts strings.Builder
	for _, part := range parts {
		text.WriteString(part.Text)
		whole, _ := part.Thinking.(string)
		thoughts.WriteString(whole)
		chunks, _ := part.Thinking.([]any) // Mistral
		for _, chunk := range chunks {
			fields, _ := chunk.(map[string]any)
			piece, _ := fields["text"].(string)
			thoughts.WriteString(piece)
		}
	}
	c.text, c.thoughts = text.String(), thoughts.String()
	return nil
}

func parseOpenAI(body []byte) (parsed, error) {
	var response struct {
		Error         json.RawMessage
		Object, Model string
		Choices       []struct {
			Error        json.RawMessage
			Message      *chatMessage
			FinishReason string `json:"finish_reason"`
			Filters      any    `json:"content_filter_results"` // Azure
		}
		Usage struct {
			Input         tokens        `json:"prompt_tokens"`
			Output        tokens        `json:"completion_tokens"`
			Total         tokens        `json:"total_tokens"`
			InputDetails  inputDetails  `json:"prompt_tokens_details"`
			OutputDetails outputDetails `json:"completion_tokens_details"`
		}
	}
	err := json.Unmarshal(body, &response)
	u := response.Usage
	usage := usageOf(u.Input, u.Output, u.OutputDetails.Thoughts).withTotal(u.Total).withCache(u.InputDetails.Read, u.InputDetails.Written)
	reply := parsed{Reply: Reply{Snapshot: response.Model, Usage: usage}}
	switch {
	case err != nil:
		return reply, err
	case present(response.Error) || response.Object == "error":
		return reply, embeddedError(body)
	case len(response.Choices) == 0:
		return reply, errors.New("no choices")
	}
	choice := response.Choices[0]
	m := choice.Message
	if m != nil {
		reply.Text, reply.Thoughts = cmp.Or(m.Content.text, m.Refusal), m.thoughts()
	}
	reason := choice.FinishReason
	switch {
	case present(choice.Error): // OpenRouter, when the upstream fails part-way
		return reply, embeddedError(choice.Error)
	case reason == "error" || reason == "abort" || reason == "insufficient_system_resource":
		return reply, fmt.Errorf("finish_reason %s", reason)
	case reason == "content_filter":
		reply.Status, reply.Reason = Refused, joinReason(reason, strings.Join(firedFilters(choice.Filters), ", "))
	case m == nil:
		return reply, errors.New("no message")
	case m.Refusal != "":
		reply.Status, reply.Reason = Refused, "refusal"
	case reason == "length" || reason == "model_length":
		reply.Status = Truncated
	}
	return reply, nil
}
