package model

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/scanbench/scanbench/internal/lazy"
)

// The variables that hold keys.
const (
	openAIKey     = "OPENAI_API_KEY"
	azureKey      = "AZURE_OPENAI_API_KEY"
	openRouterKey = "OPENROUTER_API_KEY"
	anthropicKey  = "ANTHROPIC_API_KEY"
	geminiKey     = "GEMINI_API_KEY"
	googleKey     = "GOOGLE_API_KEY"

	azureToken     = "AZURE_OPENAI_AD_TOKEN"
	anthropicToken = "ANTHROPIC_AUTH_TOKEN"
	bedrockKey     = "AWS_BEARER_TOKEN_BEDROCK"
)

var keyVariables = []string{openAIKey, azureKey, openRouterKey, anthropicKey, geminiKey, googleKey, azureToken, anthropicToken, bedrockKey}

// publicQuery is the one query parameter known not to be a credential. Azure requires it.
const publicQuery = "api-version"

// SafeURL returns a base URL that is fit to store or print: without the user,
// password and query, any of which may be a key.
func SafeURL(baseURL string) string {
	if baseURL == "" {
		return ""
	}
	u, err := url.Parse(strings.TrimSpace(baseURL))
	if err != nil || u.Host == "" {
		return "(not a URL)"
	}
	safe := url.URL{Scheme: u.Scheme, Host: u.Host, Path: strings.TrimRight(u.Path, "/")}
	version := u.Query().Get(publicQuery)
	if version != "" {
		safe.RawQuery = url.Values{publicQuery: {version}}.Encode()
	}
	return safe.String()
}

// secrets are the strings to take out of whatever a server or a pipeline says,
// since either may quote the request. The longest comes first.
type secrets []string

func newSecrets(values ...string) secrets {
	var s secrets
	for _, value := range values {
		s = append(s, value, url.QueryEscape(value), strings.ReplaceAll(value, "/", `\/`))
	}
	slices.SortFunc(s, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(s)
}

// credentials lists the parts of a URL that SafeURL leaves out.
func credentials(u *url.URL) []string {
	var values []string
	if u.User != nil {
		password, _ := u.User.Password()
		values = append(values, u.User.Username(), password, basicAuth(u.User))
	}
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if name != publicQuery {
			raw := cmp.Or(value, name)
			plain, _ := url.QueryUnescape(raw) // if it is malformed, raw is all there is to hide
			values = append(values, raw, plain)
		}
	}
	return values
}

func basicAuth(user *url.Userinfo) string {
	password, _ := user.Password()
	return base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
}

func (s secrets) hide(text string, shortest int) string {
	for _, secret := range s {
		if len(secret) >= shortest {
			text = strings.ReplaceAll(text, secret, hiddenKey)
		}
	}
	return text
}

// Placeholder keys such as "x", "none" and "ollama" are also words, which must
// not be struck out of an answer.
const (
	shortestInReply   = 10
	shortestInMessage = 4
)

// answer returns a reply in its settled form and without keys, or ErrEmpty.
func (s secrets) answer(r Reply) (Reply, error) {
	r = settle(r)
	r.Text, r.Thoughts = s.hide(r.Text, shortestInReply), s.hide(r.Thoughts, shortestInReply)
	r.Reason, r.Snapshot = s.message(r.Reason), s.message(r.Snapshot)
	if r.empty() {
		f := noAnswer(ErrEmpty, "")
		f.billed = r.Usage
		return Reply{}, f
	}
	return r, nil
}

// OpenAI quotes both ends of a key that it rejects.
var maskedKey = lazy.Regexp(`[\w-]+\*{4,}[\w-]*`)

// message makes one short, printable line without keys of another program's words.
func (s secrets) message(text string) string {
	const longest = 400
	text = maskedKey().ReplaceAllString(s.hide(text, shortestInMessage), hiddenKey)
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	text = strings.Join(words, " ")
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return text
}
