package encode

import (
	"cmp"
	"math"
	"regexp"
	"sort"
	"strings"
	"unicode/utf8"
)

// A Cost is the size of a request. Bytes is exact. Tokens are estimates: images
// by the rules that the providers publish, and text at four characters a token.
type Cost struct {
	Images      int `json:"images"`
	ImageTokens int `json:"image_tokens"`
	TextTokens  int `json:"text_tokens"`
	Bytes       int `json:"bytes"`
}

// Tokens returns the tokens of images and text together.
func (c Cost) Tokens() int { return c.ImageTokens + c.TextTokens }

// Estimate returns the cost of the request that Body would make. The model's
// name picks the rule for images, so Claude behind an OpenAI-compatible server
// is counted as Claude. An unknown name gets the provider's newest rule.
func Estimate(provider Provider, prompt Prompt, params Params) Cost {
	cost := Cost{Bytes: newDraft(provider, prompt, params).len(), TextTokens: textTokens(prompt.System)}
	for _, message := range prompt.Messages {
		for _, part := range message.Parts {
			if part.Image == nil {
				cost.TextTokens += textTokens(part.Text)
				continue
			}
			cost.Images++
			cost.ImageTokens += imageTokens(provider, params, max(part.Image.Width, 1), max(part.Image.Height, 1))
		}
	}
	return cost
}

// textTokens counts a token for each character beyond ASCII, as in Chinese.
func textTokens(text string) int {
	quarters := 0
	for _, r := range text {
		quarters++
		if r >= utf8.RuneSelf {
			quarters += 3
		}
	}
	return ceilDiv(quarters, 4)
}

func imageTokens(provider Provider, params Params, w, h int) int {
	name := strings.ToLower(params.Model[strings.LastIndex(params.Model, "/")+1:])
	switch {
	case strings.Contains(name, "gemma"):
		return 256
	case provider == Anthropic || strings.Contains(name, "claude"):
		return claudeTokens(name, w, h)
	case provider == Gemini || strings.Contains(name, "gemini"):
		return geminiTokens(name, params.Detail, w, h)
	}
	return openAITokens(name, params.Detail, w, h)
}

// claudeStandard matches the models before Opus 4.7, which see fewer pixels.
var claudeStandard = regexp.MustCompile(`claude-3|-4([-.][0-6])?(-20\d+|-latest|@|$)`)

// claudeTokens counts 28-pixel patches of the largest image of this shape that
// the model takes.
func claudeTokens(name string, w, h int) int {
	side, most := 2576, 4784
	if claudeStandard.MatchString(name) {
		side, most = 1568, 1568
	}
	long, short := max(w, h), min(w, h)
	patches := func(length int) int {
		return ceilDiv(length, 28) * ceilDiv(max(1, (length*short+long/2)/long), 28)
	}
	return patches(sort.Search(min(long, side), func(n int) bool { return patches(n+1) > most }))
}

func geminiTokens(name, detail string, w, h int) int {
	if !strings.Contains(name, "gemini-1") && !strings.Contains(name, "gemini-2") {
		return cmp.Or(map[string]int{"low": 280, "medium": 560}[detail], 1120)
	}
	if fixed := map[string]int{"low": 64, "medium": 256}[detail]; fixed > 0 {
		return fixed
	}
	if max(w, h) <= 384 {
		return 258
	}
	tile := max(1, min(w, h)*2/3)
	return 258 * ceilDiv(w, tile) * ceilDiv(h, tile)
}

// An openAIRule prices an image by 512-pixel tiles, where tile is set, and
// otherwise by 32-pixel patches.
type openAIRule struct {
	prefix     string
	base, tile int

	hundredths int // of a token, for each patch
	sizes      map[string]patchLimit
}

// A patchLimit is the longest side and the most patches at one level of detail.
type patchLimit struct{ side, patches int }

var (
	patchLow, patchHigh, patchOld = patchLimit{512, 256}, patchLimit{2048, 2500}, patchLimit{2048, 6144}
	patchLarge, patchAny          = patchLimit{6000, 10_000}, patchLimit{65_535, 30_000}
	oneSize                       = map[string]patchLimit{"": patchOld}
)

// openAIRules is searched in order. The size under "" is for any other detail.
var openAIRules = []openAIRule{
	{prefix: "gpt-4o-mini", base: 2833, tile: 5667},
	{prefix: "gpt-4.1-mini", hundredths: 162, sizes: oneSize},
	{prefix: "gpt-4.1-nano", hundredths: 246, sizes: oneSize},
	{prefix: "gpt-4", base: 85, tile: 170},
	{prefix: "gpt-5-mini", hundredths: 120, sizes: oneSize},
	{prefix: "gpt-5-nano", hundredths: 150, sizes: oneSize},
	{prefix: "gpt-5.2", hundredths: 120, sizes: oneSize},
	{prefix: "gpt-5.4", hundredths: 120, sizes: map[string]patchLimit{"low": patchOld, "original": patchLarge, "": patchHigh}},
	{prefix: "gpt-5.5", hundredths: 120, sizes: map[string]patchLimit{"low": patchLow, "high": patchHigh, "": patchLarge}},
	{prefix: "gpt-5.6", hundredths: 120, sizes: map[string]patchLimit{"low": patchLow, "high": patchHigh, "": patchAny}},
	{prefix: "gpt-5", base: 70, tile: 140},
	{prefix: "o4-mini", hundredths: 172, sizes: oneSize},
	{prefix: "o1", base: 75, tile: 150},
	{prefix: "o3", base: 75, tile: 150},
	{prefix: "", hundredths: 120, sizes: map[string]patchLimit{"low": patchLow, "high": {65_535, 2500}, "": patchAny}},
}

func openAITokens(name, detail string, w, h int) int {
	var rule openAIRule
	for _, rule = range openAIRules {
		if strings.HasPrefix(name, rule.prefix) {
			break
		}
	}
	if rule.tile == 0 {
		return ceilDiv(rule.hundredths*cmp.Or(rule.sizes[detail], rule.sizes[""]).count(w, h), 100)
	}
	if detail == "low" {
		return rule.base
	}
	w, h = shrink(w, h, 2048/float64(max(w, h)))
	w, h = shrink(w, h, 768/float64(min(w, h)))
	return rule.base + rule.tile*ceilDiv(w, 512)*ceilDiv(h, 512)
}

func (l patchLimit) count(w, h int) int {
	w, h = shrink(w, h, float64(l.side)/float64(max(w, h)))
	if ceilDiv(w, 32)*ceilDiv(h, 32) > l.patches {
		scale := math.Sqrt(1024 * float64(l.patches) / (float64(w) * float64(h)))
		across, down := float64(w)*scale/32, float64(h)*scale/32
		w, h = shrink(w, h, scale*min(math.Floor(across)/across, math.Floor(down)/down))
	}
	return ceilDiv(w, 32) * ceilDiv(h, 32)
}

// shrink scales a size down, and never up.
func shrink(w, h int, scale float64) (int, int) {
	const slack = 1e-9 // so that 767.9999999 is 768
	scale = min(scale, 1)
	return max(1, int(float64(w)*scale+slack)), max(1, int(float64(h)*scale+slack))
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
