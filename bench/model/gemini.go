package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/scanbench/scanbench/encode"
	"github.com/scanbench/scanbench/internal/lazy"
)

var geminiVersion = lazy.Regexp(`/v1(alpha|beta)?1?(/|$)`)

var gemini = api{
	provider: encode.Gemini,
	family:   string(encode.Gemini),
	baseURL:  fixed("https://generativelanguage.googleapis.com"),
	baseEnv:  "GOOGLE_GEMINI_BASE_URL",
	keys:     []keySource{{geminiKey, "X-Goog-Api-Key"}, {googleKey, "X-Goog-Api-Key"}},
	root: func(base string) string {
		if geminiVersion().MatchString(base) {
			return base
		}
		return base + "/v1beta"
	},
	endpoint: func(params encode.Params) string {
		return escapePath("/models/" + strings.TrimPrefix(params.Model, "models/") + ":generateContent")
	},
	parse: parseGemini,
	adapt: func(t *target, base *url.URL) {
		if isVertex(base) {
			t.useVertex("google")
			t.limits.Images = 3000
		}
	},
}

type geminiCandidate struct {
	Content struct {
		Parts []struct {
			Text    string
			Thought bool
		}
	}
	FinishReason, FinishMessage, ContinuationToken string
}

func parseGemini(body []byte) (parsed, error) {
	var response struct {
		Error          json.RawMessage
		ModelVersion   string
		Candidates     []geminiCandidate
		PromptFeedback struct{ BlockReason, BlockReasonMessage string }
		UsageMetadata  struct{ PromptTokenCount, CachedContentTokenCount, CandidatesTokenCount, ThoughtsTokenCount, TotalTokenCount tokens }
	}
	if err := json.Unmarshal(body, &response); err != nil {
		return parsed{}, err
	}
	u := response.UsageMetadata
	usage := usageOf(u.PromptTokenCount, u.CandidatesTokenCount+u.ThoughtsTokenCount, u.ThoughtsTokenCount)
	reply := parsed{Reply: Reply{Snapshot: response.ModelVersion, Usage: usage.withTotal(u.TotalTokenCount).withCache(u.CachedContentTokenCount, 0)}}
	switch {
	case present(response.Error):
		return reply, embeddedError(body)
	case response.PromptFeedback.BlockReason != "":
		return reply, noAnswer(ErrBlocked, joinReason(response.PromptFeedback.BlockReason, response.PromptFeedback.BlockReasonMessage))
	case len(response.Candidates) == 0:
		return reply, errors.New("no candidates")
	}
	return response.Candidates[0].fill(reply)
}

func (c geminiCandidate) fill(reply parsed) (parsed, error) {
	var text, thoughts strings.Builder
	for _, part := range c.Content.Parts {
		if part.Thought {
			thoughts.WriteString(part.Text)
		} else {
			text.WriteString(part.Text)
		}
	}
	reply.Text, reply.Thoughts = text.String(), thoughts.String()
	reason := joinReason(c.FinishReason, c.FinishMessage)
	switch c.FinishReason {
	case "STOP", "":
	case "MAX_TOKENS":
		reply.Status = Truncated
	case "CONTINUATION":
		reply.Status, reply.continuation = Truncated, c.ContinuationToken
	case "SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "MODEL_ARMOR", "ESCALATION",
		"IMAGE_SAFETY", "IMAGE_PROHIBITED_CONTENT", "IMAGE_RECITATION":
		reply.Status, reply.Reason = Refused, reason
	case "PUP_LIMITED_DISABLED":
		return reply, failuref(fatal, "Google has limited or disabled the account under its prohibited use policy (%s); take it up with Google", c.FinishReason)
	case "MALFORMED_RESPONSE":
		return reply, fmt.Errorf("finishReason %s", reason)
	default: // an ending that we cannot read must not become a score, nor be paid for again
		return reply, failuref(rejected, "the model stopped with finishReason %s", reason)
	}
	return reply, nil
}
