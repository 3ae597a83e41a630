package volume_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/scanbench/scanbench/volume"
)

func TestTensorSharesTheVoxels(t *testing.T) {
	data := make([]int16, 2*3*4*5*3)
	for i := range data {
		data[i] = int16(i)
	}
	v := &volume.Volume{Grid: volume.Grid{Size: [3]int{5, 4, 3}}, Times: 2, Channels: 3, Data: data}
	view := v.Tensor()
	if got := []int(view.Shape()); !slices.Equal(got, []int{2, 3, 4, 5, 3}) {
		t.Fatalf("shape %v", got)
	}
	// The middle channel of consecutive values is their mean, which At returns.
	if got, err := view.At(1, 2, 1, 4, 1); err != nil || got != int16(v.Time(1).At(4, 1, 2)) {
		t.Errorf("got %v, %v; want %v", got, err, v.Time(1).At(4, 1, 2))
	}
	if err := view.SetAt(int16(-7), 0, 0, 0, 1, 0); err != nil || data[3] != -7 {
		t.Errorf("a write did not reach the volume: %v", err)
	}
}

func ExampleVolume_Tensor() {
	v := &volume.Volume{Grid: volume.Grid{Size: [3]int{3, 2, 1}}, Data: []float32{1, 2, 3, 4, 5, 6}}
	sum, _ := v.Tensor().Sum()
	fmt.Println(v.Tensor().Shape(), sum)
	// Output: (1, 2, 3) 21
}
