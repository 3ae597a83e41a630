package suite_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/scanbench/scanbench/bench/suite"
)

func ExampleSuite_Prepare() {
	out, err := os.MkdirTemp("", "suite")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(out) }()

	cases, err := suite.Open("../../examples/neural-medbench/cases.jsonl")
	if err != nil {
		log.Fatal(err)
	}
	manifest, err := cases.Prepare(context.Background(), out, suite.Options{}, func(problem *suite.Problem) { fmt.Println(problem) }, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(manifest.Cases, "cases,", manifest.BadCases, "bad")
	// Output: 5 cases, 0 bad
}
