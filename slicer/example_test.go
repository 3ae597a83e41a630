package slicer_test

import (
	"fmt"
	"log"

	"github.com/scanbench/scanbench/internal/phantom"
	"github.com/scanbench/scanbench/slicer"
	"github.com/scanbench/scanbench/volume"
)

func Example() {
	// Package study reads real scans. These are synthetic.
	scans := phantom.New(1, phantom.Options{VoxelMM: 4, Sequences: []volume.Sequence{volume.T1c, volume.FLAIR}}).Scans

	s, err := slicer.New(scans, nil)
	if err != nil {
		log.Fatal(err)
	}
	slices, err := s.Slices(slicer.Options{Count: 2, Size: 256})
	if err != nil {
		log.Fatal(err)
	}
	for _, slice := range slices {
		fmt.Println(slice.Label)
	}
	// Output:
	// T1c, axial, level 1 of 2
	// T1c, axial, level 2 of 2
	// FLAIR, axial, level 1 of 2
	// FLAIR, axial, level 2 of 2
}
