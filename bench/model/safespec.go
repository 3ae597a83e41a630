package model

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/scanbench/scanbench/internal/lazy"
)

// SafeSpec returns a spec that is fit to store or print. In a pipeline's command,
// the value of an option or variable that is named like a key becomes "[key]".
// Any other word that looks like a key becomes "[hidden-" and a short checksum,
// by which a change is still noticed. A safe spec is returned as it is.
func SafeSpec(spec string) string {
	command, ok := strings.CutPrefix(spec, pipelineKind+"/")
	if !ok {
		return spec
	}
	// Hiding one word can change how its neighbours read, so it goes on until nothing changes.
	const mostPasses = 8
	for range mostPasses {
		safe := new(censor).command(command)
		if safe == command {
			return pipelineKind + "/" + safe
		}
		command = safe
	}
	return pipelineKind + "/" + hiddenKey
}

// A censor takes the keys out of commands, and remembers them.
type censor struct {
	found []string
	depth int // of commands within words
}

const (
	hiddenKey     = "[key]"
	deepestScript = 3
)

func (c *censor) command(text string) string {
	words, err := splitCommand(text)
	if err != nil {
		words = strings.Fields(text)
	}
	safe := slices.Clone(words)
	for i, word := range words {
		if i > 0 && introducesKey(words[i-1]) && !strings.HasPrefix(word, "--") && !isScheme(word) {
			safe[i] = c.key(word)
		} else {
			safe[i] = c.word(word)
		}
	}
	if slices.Equal(safe, words) {
		return text
	}
	for i, word := range safe {
		if word == "" || strings.ContainsAny(word, " \t\n\"'") {
			safe[i] = `"` + strings.ReplaceAll(word, `"`, `\"`) + `"`
		}
	}
	return strings.Join(safe, " ")
}

// introducesKey reports a word such as --api-key, "Authorization:" or Bearer.
func introducesKey(word string) bool {
	isLabel := strings.HasPrefix(word, "-") || strings.HasSuffix(word, ":")
	return isScheme(word) || isLabel && !strings.Contains(word, "=") && secretName(word)
}

func isScheme(word string) bool { return word == "Bearer" || word == "Basic" }

var assignment = lazy.Regexp(`[\w.-]+["']?[=:]["']?`)

func (c *censor) word(word string) string {
	name, value, assigns := strings.Cut(word, "=")
	assigns = assigns && headerName().MatchString(name) && !looksLikeKey(name)
	isScript := strings.ContainsFunc(word, unicode.IsSpace) // for a shell; or a header
	isPassphrase := assigns && strings.HasPrefix(name, "-") && secretName(name)
	if isScript && !isPassphrase && c.depth < deepestScript {
		c.depth++
		defer func() { c.depth-- }()
		return c.command(word)
	}
	for _, at := range assignment().FindAllStringIndex(word, -1) {
		before, label, rest := word[:at[0]], word[at[0]:at[1]], word[at[1]:]
		if secretName(label) && rest != "" {
			return c.value(before) + label + c.key(rest)
		}
	}
	if assigns {
		return name + "=" + c.value(value)
	}
	return c.value(word)
}

func (c *censor) value(value string) string {
	address, err := url.Parse(value)
	if err == nil && address.Host != "" && address.User != nil {
		c.found = append(c.found, credentials(address)...)
		address.User = nil
		value = address.String()
	}
	if !looksLikeKey(value) {
		return value
	}
	c.found = append(c.found, value)
	sum := sha256.Sum256([]byte(value))
	return fmt.Sprintf("[hidden-%x]", sum[:2]) // too short to confirm a guess
}

func (c *censor) key(value string) string {
	c.found = append(c.found, value, strings.TrimRight(value, `"'},`))
	return hiddenKey
}

var secretEnding = lazy.Regexp(`(?i)(key|token|secret|password|passwd|credentials?|authorization|cookie|(^|[^a-z])(pass|pwd|auth|bearer|sig|pat))\W*$`)

// secretName reports the name of an option, variable or header that holds a key.
// It goes by the ending, so --max-tokens and --key-file do not.
func secretName(name string) bool { return secretEnding().MatchString(name) }

var (
	keyPrefix = lazy.Regexp(`^(sk-|sk_|hf_|gsk_|gh[pous]_|github_pat_|xai-|xox[a-z]-|nvapi-|AIza|AKIA|ABSK|ya29\.|eyJ)`)
	fileName  = lazy.Regexp(`^[^?=]*\.[a-z][a-z0-9]{0,10}$|^(/|\.\.?/|[A-Za-z]:\\)[^=+]*[/\\][a-z0-9._-]*$`)
	longRun   = lazy.Regexp(`[A-Za-z0-9]{12,}`)
	plainRun  = lazy.Regexp(`^([A-Z]?[a-z]{2,19}){1,4}[0-9]{0,3}$`) // segmentation, SwinTransformer2
)

// looksLikeKey reports a word with a provider's prefix, or with a long run of
// letters and digits that is no word and no part of a file's path.
func looksLikeKey(word string) bool {
	if keyPrefix().MatchString(word) {
		return true
	}
	if fileName().MatchString(word) && !strings.Contains(word, "://") {
		return false
	}
	const longestWord = 24
	return slices.ContainsFunc(longRun().FindAllString(word, -1), func(run string) bool {
		return len(run) > longestWord || !plainRun().MatchString(run)
	})
}
