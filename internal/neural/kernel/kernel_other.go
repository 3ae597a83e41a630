//go:build !amd64 || purego

package kernel

func engines() []*engine { return []*engine{portable} }

// The portable engine calls none of these.

func addAVX2(_, _ []float32)                                     { panic(noKernel) }
func scaleAVX2([]float32, float32)                               { panic(noKernel) }
func quantiseAVX2([]Pair, *float32, *float32, *[2]Ramp, float32) { panic(noKernel) }
func geluAVX2([]float32)                                         { panic(noKernel) }
func maxAVX2([]float32) float32                                  { panic(noKernel) }
func expAVX2(_ []float32, _, _ float32) float32                  { panic(noKernel) }
func momentsAVX2([]float32, float32) (_, _ float32)              { panic(noKernel) }
func standardiseAVX2(_, _, _ []float32, _, _ float32)            { panic(noKernel) }

const noKernel = "kernel: no vector code in this build"
