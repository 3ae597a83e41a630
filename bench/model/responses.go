package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/scanbench/scanbench/encode"
	"github.com/scanbench/scanbench/internal/lazy"
)

const responsesPath = "/responses"

// responsesOnly matches the models that OpenAI's SDK lists for the Responses API
// and not for chat. A reference test holds it to that list.
var responsesOnly = lazy.Regexp(`^(gpt-\d|o\d).*-(pro|codex|deep-research|cyber|rosalind|law|healthcare)(-|$)|^gpt-(daybreak|rosalind)-|^computer-use-`)

// asResponses returns one of OpenAI's apis with the Responses endpoint in place of chat.
func asResponses(a api) api {
	a.provider, a.parse, a.batch = encode.Responses, parseResponses, openAIBatches{responsesPath}
	a.endpoint = func(encode.Params) string { return responsesPath }
	return a
}

type responsesItem struct {
	Type, Phase      string
	Content, Summary []struct{ Text, Refusal string }
}

func parseResponses(body []byte) (parsed, error) {
	var response struct {
		Error         json.RawMessage
		Model, Status string
		Incomplete    struct{ Reason string } `json:"incomplete_details"`
		Output        []responsesItem
		Usage         struct {
			Input         tokens        `json:"input_tokens"`
			Output        tokens        `json:"output_tokens"`
			Total         tokens        `json:"total_tokens"`
			InputDetails  inputDetails  `json:"input_tokens_details"`
			OutputDetails outputDetails `json:"output_tokens_details"`
		}
	}
	if err := json.Unmarshal(body, &response); err != nil {
		return parsed{}, err
	}
	u := response.Usage
	reply := parsed{Reply: readItems(response.Output)}
	reply.Snapshot = response.Model
	reply.Usage = usageOf(u.Input, u.Output, u.OutputDetails.Thoughts).withTotal(u.Total).withCache(u.InputDetails.Read, u.InputDetails.Written)
	switch {
	case present(response.Error): // alone, since the rest of the body quotes every setting
		return reply, embeddedError(fmt.Appendf(nil, `{"error":%s}`, response.Error))
	case response.Status == "incomplete" && response.Incomplete.Reason == "content_filter":
		reply.Status, reply.Reason = Refused, response.Incomplete.Reason
	case response.Status == "incomplete" && reply.Status != Refused:
		reply.Status = Truncated
	case response.Status != "incomplete" && response.Status != "completed" && response.Status != "":
		return reply, fmt.Errorf("status %s", response.Status)
	case response.Output == nil:
		return reply, errors.New("no output")
	}
	return reply, nil
}

// readItems takes reasoning, and commentary on the way to the answer, for thoughts.
func readItems(items []responsesItem) Reply {
	var reply Reply
	var text strings.Builder
	var thoughts []string
	for _, item := range items {
		isThought := item.Type == "reasoning" || item.Phase == "commentary"
		for _, part := range append(item.Summary, item.Content...) {
			switch {
			case part.Refusal != "":
				reply.Status, reply.Reason = Refused, "refusal"
				text.WriteString(part.Refusal)
			case isThought:
				thoughts = append(thoughts, part.Text)
			case item.Type == "message":
				text.WriteString(part.Text)
			}
		}
	}
	reply.Text, reply.Thoughts = text.String(), strings.Join(thoughts, "\n\n")
	return reply
}
