package study_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/scanbench/scanbench/internal/phantom"
	"github.com/scanbench/scanbench/study"
	"github.com/scanbench/scanbench/volume"
)

func Example() {
	// A synthetic head stands in for a hospital's export.
	dir, err := os.MkdirTemp("", "export")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir) //nolint:errcheck // a temporary folder
	head := phantom.New(1, phantom.Options{VoxelMM: 8, Sequences: []volume.Sequence{volume.FLAIR, volume.T1}})
	if err := head.WriteDICOM(dir); err != nil {
		log.Fatal(err)
	}

	ctx := context.Background()
	s, err := study.Open(ctx, dir, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close() //nolint:errcheck // only read
	volumes, err := s.Volumes(ctx)
	if err != nil {
		log.Fatal(err)
	}
	for _, v := range volumes {
		fmt.Printf("%s %.0f mm\n", v.Sequence, v.Affine.Spacing())
	}
	// Output:
	// T1 [8 8 8] mm
	// FLAIR [8 8 8] mm
}
