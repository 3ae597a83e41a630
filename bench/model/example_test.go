package model_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/scanbench/scanbench/bench/model"
	"github.com/scanbench/scanbench/encode"
)

func ExampleOpen() {
	// This stands in for vLLM, llama.cpp or any other compatible server.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"choices": [{"message": {"content": "<think>It restricts.</think>Abscess"}}],
			"usage": {"prompt_tokens": 1000, "completion_tokens": 100}}`)
	}))
	defer server.Close()

	client, err := model.Open("openai/my-model", model.Options{
		BaseURL: server.URL + "/v1",
		NoCache: true,
		Prices:  model.Prices{Input: 2, Output: 10},
		Budget:  model.NewBudget(5, 0),
	})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = client.Close() }()

	reply, err := client.Ask(context.Background(), model.Request{Prompt: encode.Prompt{
		Messages: []encode.Message{{Role: encode.User, Parts: []encode.Part{{Text: "Fever and a ring-enhancing lesion?"}}}},
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %s (%q), cost %g\n", reply.Status, reply.Text, reply.Thoughts, reply.Cost)
	// Output: ok: Abscess ("It restricts."), cost 0.003
}
