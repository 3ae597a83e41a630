//go:build !linux

package dicom

func preferHugePages([]byte) {}
