package perception_test

import (
	"fmt"
	"slices"

	"github.com/scanbench/scanbench/perception"
)

// Outcomes from any harness can be attributed.
func ExampleAttribute() {
	right, wrong := perception.Tally{Right: 3}, perception.Tally{Wrong: 3}
	type arms = map[perception.Arm]perception.Tally
	trials := []perception.Trial{
		{Arms: arms{perception.Image: right, perception.Oracle: right}},
		{Arms: arms{perception.Image: wrong, perception.Oracle: right}},
		{Arms: arms{perception.Image: wrong, perception.Oracle: wrong}},
		{Arms: arms{perception.Image: wrong, perception.BestSlice: right, perception.Oracle: right}, Missed: true},
	}
	for _, trial := range trials {
		verdict, _ := trial.Verdict()
		fmt.Println(verdict)
	}
	split := perception.Attribute(slices.Values(trials), perception.Oracle)
	fmt.Println(split.Selection.Value, split.Perception.Value, split.Reasoning.Value)
	// Output:
	// correct
	// perception
	// reasoning
	// selection
	// 0.25 0.25 0.25
}
