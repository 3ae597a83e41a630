package record_test

import (
	"fmt"
	"log"

	"github.com/scanbench/scanbench/bench/record"
)

func ExampleOpen() {
	run, err := record.Open("../../cmd/scanbench/testdata/format1/run")
	if err != nil {
		log.Fatal(err)
	}
	defer run.Close()
	for attribution, err := range run.Attributions() {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(attribution.Case, attribution.Verdict)
	}
	// Output:
	// head-1 perception
	// head-2 reasoning
	// head-3 correct
}
