package reader_test

import (
	"context"
	"fmt"
	"log"

	"github.com/scanbench/scanbench/bench/model"
	"github.com/scanbench/scanbench/bench/model/reader"
	"github.com/scanbench/scanbench/encode"
)

func ExampleNew() {
	prompt := encode.Prompt{Messages: []encode.Message{{Role: encode.User, Parts: []encode.Part{
		{Text: "Imaging findings:\nA 3 cm hyperdense collection in the right thalamus."},
		{Text: `Name the lesion, as {"type": ..., "side": ..., "region": ...}.`},
	}}}}
	reply, err := reader.New().Ask(context.Background(), model.Request{Prompt: prompt})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reply.Text)
	// Output: {"type":"intracerebral haemorrhage","side":"right","region":"basal ganglia and thalamus"}
}
