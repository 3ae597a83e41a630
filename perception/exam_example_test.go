package perception_test

import (
	"fmt"
	"log"

	"github.com/scanbench/scanbench/internal/phantom"
	"github.com/scanbench/scanbench/perception"
	"github.com/scanbench/scanbench/slicer"
)

func ExampleExamine() {
	// Real scans come from study.Open, and a real mask from study.ReadMask.
	head := phantom.New(1, phantom.Options{Disease: phantom.Glioblastoma, Side: phantom.Right, VoxelMM: 3})
	exam, err := perception.Examine(head.Scans, head.Mask, perception.Options{Labels: head.Labels})
	if err != nil {
		log.Fatal(err)
	}
	findings := exam.Findings()
	fmt.Println(findings.Count, findings.Side, findings.Lesions[0].Enhancement)

	s, err := slicer.New(head.Scans, head.Mask)
	if err != nil {
		log.Fatal(err)
	}
	slices, err := s.Slices(slicer.Options{Count: 1, Strategy: slicer.Mask})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("missed:", exam.Audit(slices).Missed())
	// Output:
	// 1 right ring
	// missed: false
}
