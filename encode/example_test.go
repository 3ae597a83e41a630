package encode_test

import (
	"fmt"
	"image"
	"log"

	"github.com/scanbench/scanbench/encode"
)

func Example() {
	img, err := encode.NewImage(image.NewGray(image.Rect(0, 0, 512, 512)), encode.Format{})
	if err != nil {
		log.Fatal(err)
	}
	prompt := encode.Prompt{Messages: []encode.Message{{
		Role:  encode.User,
		Parts: []encode.Part{{Image: img}, {Text: "What does this show?"}},
	}}}
	params := encode.Params{Model: "claude-opus-4-8"}
	body, err := encode.Body(encode.Anthropic, prompt, params)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.45s...\n", body)
	fmt.Println(encode.Estimate(encode.Anthropic, prompt, params).ImageTokens, "tokens for the image")
	// Output:
	// {"model":"claude-opus-4-8","max_tokens":16000...
	// 361 tokens for the image
}
