package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/scanbench/scanbench/internal/lazy"
)

// A complaint is an error as a server words it. The providers' shapes overlap
// enough for one reader.
type complaint struct {
	status  int
	message string
	code    string
	filters []string      // the categories that a filter names
	param   string        // the field at fault
	text    string        // the whole body in lower case, where codes and types are sought
	delay   time.Duration // Gemini puts it in the body
}

// readComplaint reads an error body. Inside an HTTP 200 the status is taken
// from the body.
func readComplaint(status int, body []byte) complaint {
	c := complaint{status: status, text: strings.ToLower(string(body))}
	var fields map[string]any
	if json.Unmarshal(body, &fields) != nil {
		var list []map[string]any // Gemini's compatible endpoint wraps it in an array
		if json.Unmarshal(body, &list) == nil && len(list) > 0 {
			fields = list[0]
		}
	}
	// Older vLLM has the fields at the top, and Anthropic's batches nest them twice.
	for inner, ok := fields, true; ok; inner, ok = fields["error"].(map[string]any) {
		fields = inner
	}
	text := func(name string) string { s, _ := fields[name].(string); return s }
	c.message = cmp.Or(text("message"), text("error"), text("detail"), string(body))
	c.code, c.param = text("code"), text("param")
	inner, _ := fields["innererror"].(map[string]any)
	c.filters = firedFilters(inner["content_filter_result"])
	if metadata, ok := fields["metadata"].(map[string]any); ok { // OpenRouter quotes its upstream
		raw, _ := metadata["raw"].(string)
		c.message = strings.TrimSpace(c.message + " " + raw)
		reasons, _ := metadata["reasons"].([]any)
		for _, reason := range reasons {
			c.filters = append(c.filters, fmt.Sprint(reason))
		}
	}
	details, _ := fields["details"].([]any)
	for _, detail := range details {
		info, _ := detail.(map[string]any)
		if delay, ok := info["retryDelay"].(string); ok {
			c.delay = parseDelay(strings.TrimSuffix(delay, "s"), time.Second)
		}
	}
	if status < http.StatusMultipleChoices {
		code, _ := fields["code"].(float64)
		if code < 400 || code > 599 {
			code, _ = strconv.ParseFloat(text("code"), 64)
		}
		c.status = cmp.Or(statusOfName[c.code], statusOfName[text("type")], http.StatusInternalServerError)
		if c.status == http.StatusInternalServerError && codeOfRequest().MatchString(c.code) {
			c.status = http.StatusBadRequest
		}
		if code >= 400 && code <= 599 {
			c.status = int(code)
		}
	}
	return c
}

// codeOfRequest matches the codes by which a failed response blames its request.
var codeOfRequest = lazy.Regexp(`^invalid_|image|_policy|_mismatch$`)

var statusOfName = map[string]int{
	"invalid_request_error": 400, "context_length_exceeded": 400, "content_filter": 400, "batch_expired": 400,
	"authentication_error": 401, "invalid_api_key": 401, "billing_error": 402, "permission_error": 403,
	"not_found_error": 404, "model_not_found": 404, "request_too_large": 413,
	"rate_limit_error": 429, "rate_limit_exceeded": 429, "slow_down": 429, "overloaded_error": 529,
}

// Codes and phrases, in lower case, for what the status alone does not tell.
var (
	spentSigns = []string{
		"insufficient_quota", "credit_balance_exhausted", "spend_limit", "usage_limit_exceeded", "billing_hard_limit", // OpenAI
		"credit balance is too low", "api usage limits", // Anthropic
		"perday", // Gemini's quotaId
	}
	disabledSigns  = []string{"account_deactivated", "organization has been disabled", "consumer_suspended", "service_disabled"}
	responsesSigns = []string{"only supported in v1/responses", "use the responses api", "use /v1/responses"}
	queueSigns     = []string{"token_limit_exceeded", "enqueued token limit"}            // of batches
	keySigns       = []string{"api_key_invalid", "api key not valid", "api key expired"} // Gemini, as a 400
	blindSigns     = []string{
		"image input is not supported", // llama.cpp without a projector, as a 500
		"is not a multimodal model", "only supported by certain models", "does not support image", "does not support vision",
	}
	filterSigns = []string{
		"content_filter", "content_policy_violation", "invalid_prompt", "cyber_policy", "bio_policy", "responsibleaipolicyviolation",
		"content filtering policy", // Anthropic
		"flagged_input",            // OpenRouter
	}
	outputFilterSigns = []string{"output blocked"} // Anthropic, after the model has answered
	sizeSigns         = []string{
		"context_length_exceeded", "exceed_context_size", "context length", "context window", "context limit", "context size",
		"prompt is too long", "input is too long", "input token count", "maximum model length", "too many images",
		"request too large", // OpenAI, as a 429, when one request is over a minute's allowance
	}
	settingSigns = []string{
		"unsupported_parameter", "unsupported_value", "unknown_parameter", "unrecognized request argument",
		"model_not_found", "not a valid model", "invalid model", "model identifier is invalid", "inference profile", "failed_precondition",
		"temperature", "max_tokens", "max_completion_tokens", "maxoutputtokens", "max_output_tokens",
		"effort", "thinking", "mediaresolution", "media_resolution", "image_url.detail",
	}
)

func (c complaint) mentions(signs []string) bool {
	// A validation error may quote the whole request, settings and all, so only its start counts.
	const start = 4000
	text := c.text[:min(len(c.text), start)]
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) })
}

// filtered reports a call that a safety filter stopped.
func (c complaint) filtered() bool {
	return (c.status == http.StatusBadRequest || c.status == http.StatusForbidden) && c.mentions(filterSigns)
}

// reason words a filter's complaint, with the short parts first since a long message is cut.
func (c complaint) reason() string {
	return joinReason(c.code, strings.Join(c.filters, ", "), c.message)
}

func joinReason(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

// firedFilters lists the categories that Azure marks as filtered.
func firedFilters(results any) []string {
	var fired []string
	categories, _ := results.(map[string]any)
	for name, result := range categories {
		fields, _ := result.(map[string]any)
		if fields["filtered"] == true {
			fired = append(fired, name)
		}
	}
	slices.Sort(fired)
	return fired
}

// signedOut reports a token that is no longer good. Bedrock says so with a 403.
func (c complaint) signedOut() bool {
	return c.status == http.StatusUnauthorized || c.status == http.StatusForbidden && c.mentions([]string{"expired"})
}

// keyCure stands for the server's own advice on signing in.
const keyCure = "check the key"

// classify says what to do next, and what the user can do.
func (c complaint) classify() (_ class, cure string) {
	status := c.status
	switch {
	case status == http.StatusPaymentRequired && c.delay > 0: // OpenRouter, while other calls hold the credit
		return rateLimited, ""
	case status == http.StatusPaymentRequired || c.mentions(spentSigns):
		return fatal, "the account's credit or quota is spent"
	case c.mentions(disabledSigns):
		return fatal, "the account or its API is disabled; take it up with the provider"
	case c.mentions(responsesSigns):
		return fatal, "this model needs the Responses API; name it as openai-responses/NAME"
	case status == http.StatusUnauthorized || status == http.StatusForbidden || c.mentions(keySigns):
		return fatal, keyCure
	case c.mentions(blindSigns):
		return fatal, "this model takes no images; load its vision projector, or put --reader in front of it"
	case status == http.StatusRequestEntityTooLarge || c.mentions(sizeSigns):
		return rejected, "lower --count or --size"
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status == http.StatusNotImplemented:
		return fatal, "check the model's name and the base URL, which often ends in /v1"
	case status == http.StatusTooManyRequests:
		return rateLimited, ""
	case status == http.StatusServiceUnavailable || status == 529:
		return overloaded, ""
	case status == http.StatusRequestTimeout || status == http.StatusConflict || status >= http.StatusInternalServerError:
		return fault, ""
	case c.mentions(settingSigns) || c.param != "" && !strings.HasPrefix(c.param, "messages") && !strings.Contains(c.param, "image"):
		return fatal, "change the setting that the server rejects"
	}
	return rejected, ""
}

// retryAfter returns the wait that a response's headers ask for, or 0.
func retryAfter(header http.Header) time.Duration {
	after := header.Get("Retry-After")
	delay := cmp.Or(parseDelay(header.Get("Retry-After-Ms"), time.Millisecond), parseDelay(after, time.Second))
	if delay > 0 {
		return delay
	}
	when, err := http.ParseTime(after)
	if err == nil {
		return max(time.Until(when), 0)
	}
	return 0
}

// parseDelay returns 0 for what is not a number, and a little more for "0".
func parseDelay(number string, unit time.Duration) time.Duration {
	n, err := strconv.ParseFloat(number, 64)
	if err != nil || !(n >= 0) {
		return 0
	}
	const longest = 1000 * time.Hour
	return max(time.Duration(min(n*float64(unit), float64(longest))), time.Millisecond)
}
