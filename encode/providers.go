package encode

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

const anthropicMaxTokens = 16_000

type object = map[string]any

func blank(text string) bool { return strings.TrimSpace(text) == "" }

func (d *draft) openAI(prompt Prompt, params Params) {
	d.value(`{"model":`, params.Model)
	if params.MaxTokens > 0 && params.Compatible {
		d.member("max_tokens", params.MaxTokens) // Ollama ignores the newer name
	} else if params.MaxTokens > 0 {
		d.member("max_completion_tokens", params.MaxTokens) // reasoning models refuse the older one
	}
	if params.Temperature != nil {
		d.member("temperature", *params.Temperature)
	}
	if params.Effort != "" {
		d.member("reasoning_effort", params.Effort)
	}
	d.raw(`,"messages":[`)
	if prompt.System != "" {
		d.value(`{"role":"system","content":`, prompt.System)
		d.raw("}")
	}
	for _, message := range prompt.Messages {
		d.comma()
		d.value(`{"role":`, message.Role)
		d.openAIContent(message.filled(), params.Detail)
		d.raw("}")
	}
	d.raw("]}")
}

func (d *draft) openAIContent(parts []Part, detail string) {
	if !slices.ContainsFunc(parts, func(p Part) bool { return p.Image != nil }) {
		// Servers of text-only models may refuse a list of parts.
		texts := make([]string, len(parts))
		for i, part := range parts {
			texts[i] = part.Text
		}
		d.member("content", strings.Join(texts, "\n\n"))
		return
	}
	d.raw(`,"content":[`)
	for _, part := range parts {
		d.comma()
		if part.Image == nil {
			d.value(`{"type":"text","text":`, part.Text)
			d.raw("}")
			continue
		}
		d.base64(`{"type":"image_url","image_url":{"url":`, "data:"+part.Image.MIME+";base64,", part.Image.Data)
		if detail != "" {
			d.member("detail", detail)
		}
		d.raw("}}")
	}
	d.raw("]")
}

func (d *draft) anthropic(prompt Prompt, params Params) {
	d.value(`{"model":`, params.Model)
	budget, err := strconv.Atoi(params.Effort)
	d.member("max_tokens", cmp.Or(params.MaxTokens, anthropicMaxTokens+budget)) // it must exceed the budget
	if params.Temperature != nil {
		d.member("temperature", *params.Temperature)
	}
	switch {
	case params.Effort == "none":
		d.member("thinking", object{"type": "disabled"})
	case err == nil:
		d.member("thinking", object{"type": "enabled", "budget_tokens": budget})
	case params.Effort != "":
		d.member("thinking", object{"type": "adaptive"})
		d.member("output_config", object{"effort": params.Effort})
	}
	if prompt.System != "" {
		d.member("system", prompt.System)
	}
	d.raw(`,"messages":[`)
	for _, message := range prompt.Messages {
		d.comma()
		d.value(`{"role":`, message.Role)
		d.raw(`,"content":[`)
		for _, part := range message.filled() {
			d.comma()
			if part.Image == nil {
				d.value(`{"type":"text","text":`, part.Text)
			} else {
				d.value(`{"type":"image","source":{"type":"base64","media_type":`, part.Image.MIME)
				d.base64(`,"data":`, "", part.Image.Data)
				d.raw("}")
			}
			d.raw("}")
		}
		d.raw("]}")
	}
	d.raw("]}")
}

func (d *draft) gemini(prompt Prompt, params Params) {
	d.raw("{")
	if prompt.System != "" {
		d.member("systemInstruction", object{"parts": []object{{"text": prompt.System}}})
	}
	if config := geminiConfig(params); len(config) > 0 {
		d.member("generationConfig", config)
	}
	d.comma()
	d.raw(`"contents":[`)
	for _, message := range prompt.Messages {
		role := message.Role
		if role == Assistant {
			role = "model"
		}
		d.comma()
		d.value(`{"role":`, role)
		d.raw(`,"parts":[`)
		for _, part := range message.filled() {
			d.comma()
			if part.Image == nil {
				d.value(`{"text":`, part.Text)
			} else {
				d.value(`{"inlineData":{"mimeType":`, part.Image.MIME)
				d.base64(`,"data":`, "", part.Image.Data)
				d.raw("}")
			}
			d.raw("}")
		}
		d.raw("]}")
	}
	d.raw("]}")
}

func geminiConfig(params Params) object {
	config := object{}
	if params.MaxTokens > 0 {
		config["maxOutputTokens"] = params.MaxTokens
	}
	if params.Temperature != nil {
		config["temperature"] = *params.Temperature
	}
	if budget, err := strconv.Atoi(params.Effort); err == nil || params.Effort == "none" {
		config["thinkingConfig"] = object{"thinkingBudget": budget}
	} else if params.Effort != "" {
		config["thinkingConfig"] = object{"thinkingLevel": strings.ToUpper(params.Effort)}
	}
	if params.Detail != "" && params.Detail != "auto" {
		config["mediaResolution"] = "MEDIA_RESOLUTION_" + strings.ToUpper(params.Detail)
	}
	return config
}
