package suite_test

import (
	"context"
	"fmt"
	"log"

	"github.com/scanbench/scanbench/bench/suite"
)

func ExampleSuite_Check() {
	cases, err := suite.Open("../../examples/neural-medbench")
	if err != nil {
		log.Fatal(err)
	}
	count, bad, err := cases.Check(context.Background(), func(problem *suite.Problem) { fmt.Println(problem) }, nil)
	fmt.Println(count, bad, err)
	// Output: 5 0 <nil>
}
