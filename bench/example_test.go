package bench_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/scanbench/scanbench/bench"
	"github.com/scanbench/scanbench/bench/model"
	"github.com/scanbench/scanbench/perception"
)

// A model of your own is a function. This one always names the same disease.
func ExampleRun() {
	out, err := os.MkdirTemp("", "run")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(out) }()

	var cfg bench.Config
	cfg.Settings.Model.Spec = "mine"
	cfg.Models = map[string]model.Model{"mine": model.Func(func(context.Context, model.Request) (model.Reply, error) {
		return model.Reply{Text: `{"diagnoses": ["glioblastoma"], "rationale": "It always is."}`}, nil
	})}
	summary, err := bench.Run(context.Background(), "../examples/neural-medbench", out, cfg)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("pass@1:", summary.Arms[perception.Image].PassAt1.Value)
	fmt.Println("wrong with the findings in hand:", summary.Attribution.Reasoning.Value)
	// Output:
	// pass@1: 0.4
	// wrong with the findings in hand: 0.5
}

// An ablation is a run whose settings have variants.
func ExampleVariants() {
	var cfg bench.Config
	variants, err := bench.Variants(cfg.Settings.Options, []bench.Factor{{Name: "count", Values: []string{"1", "3"}}, {Name: "paint-out"}}, false)
	if err != nil {
		log.Fatal(err)
	}
	cfg.Settings.Variants = variants
	for _, variant := range cfg.Settings.Variants {
		fmt.Println(variant.Name)
	}
	// Output:
	// count=1
	// count=3
	// paint-out=true
}
