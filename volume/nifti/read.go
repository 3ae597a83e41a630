// Package nifti reads NIfTI-1, NIfTI-2 and Analyze 7.5 volumes, as single files
// or .hdr/.img pairs, gzipped or not and in either byte order, and writes NIfTI.
//
// The formats are defined by nifti1.h and nifti2.h: https://nifti.nimh.nih.gov.
package nifti

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/scanbench/scanbench/internal/memory"
	"github.com/scanbench/scanbench/internal/output/message"
	"github.com/scanbench/scanbench/volume"
)

// ReadHeader describes a file without reading its voxels. Either file of a pair may be named.
func ReadHeader(path string) (*Header, error) { return ReadHeaderFS(anywhere{}, path) }

// Read reads a file. Voxels keep their stored type. Either file of a pair may be named.
func Read(path string) (*volume.Volume, error) { return ReadFS(anywhere{}, path) }

// anywhere opens the operating system's own paths.
type anywhere struct{}

func (anywhere) Open(path string) (fs.File, error) { return os.Open(path) }

// ReadHeaderFS is ReadHeader for a file of fsys.
func ReadHeaderFS(fsys fs.FS, name string) (*Header, error) {
	headerName, voxelName, err := locate(fsys, name)
	if err != nil {
		return nil, named(name, err)
	}
	start, err := readStart(fsys, headerName)
	if err != nil {
		return nil, named(headerName, err)
	}
	h, err := parseHeader(start, headerName != voxelName)
	return h, named(headerName, err)
}

// ReadFS is Read for a file of fsys.
func ReadFS(fsys fs.FS, name string) (*volume.Volume, error) {
	h, err := ReadHeaderFS(fsys, name)
	if err != nil {
		return nil, err
	}
	_, voxelName, err := locate(fsys, name)
	if err != nil {
		return nil, named(name, err)
	}
	data, err := h.readVoxels(fsys, voxelName)
	if err != nil {
		return nil, named(voxelName, err)
	}
	return &volume.Volume{
		Grid: h.Grid, Data: h.decode(data), Times: h.Times, Channels: h.Channels,
		Slope: h.slope, Intercept: h.intercept, Unoriented: h.Unoriented,
	}, nil
}

// Split cuts a file's name before .nii, .hdr or .img and any .gz that follows.
// The extension comes back in lower case without .gz, and is "" for other names.
func Split(name string) (stem, extension string) {
	for _, extension := range []string{".nii", ".hdr", ".img"} {
		for _, suffix := range []string{extension, extension + ".gz"} {
			cut := len(name) - len(suffix)
			if cut >= 0 && strings.EqualFold(name[cut:], suffix) {
				return name[:cut], extension
			}
		}
	}
	return name, ""
}

// locate returns the files that hold the header and the voxels.
func locate(fsys fs.FS, name string) (headerName, voxelName string, err error) {
	if _, err := fs.Stat(fsys, name); err != nil {
		return "", "", err
	}
	stem, extension := Split(name)
	other := map[string]string{".hdr": ".img", ".img": ".hdr"}[extension]
	if other == "" {
		return name, name, nil
	}
	for _, suffix := range []string{other, other + ".gz", strings.ToUpper(other), strings.ToUpper(other + ".gz")} {
		if _, err := fs.Stat(fsys, stem+suffix); err != nil {
			continue
		}
		if extension == ".hdr" {
			return name, stem + suffix, nil
		}
		return stem + suffix, name, nil
	}
	return "", "", fmt.Errorf("its %s file is missing; put the two side by side", other)
}

func named(name string, err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return message.InFile(name, err)
}

// readStart returns enough of a file's content to hold any header.
func readStart(fsys fs.FS, name string) ([]byte, error) {
	f, err := open(fsys, name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if f.gzipped {
		return gunzipStart(f, size2)
	}
	return io.ReadAll(io.LimitReader(f, size2))
}

// readVoxels returns the stored voxels, aligned for their type. Nothing is
// allocated until the file is known to be large enough to hold them.
func (h *Header) readVoxels(fsys fs.FS, name string) ([]byte, error) {
	f, err := open(fsys, name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	end := h.offset + h.length
	// The first voxels of a plain .img file may happen to spell gzip's signature.
	if f.gzipped && (f.size != end || strings.HasSuffix(strings.ToLower(name), ".gz")) {
		compressed, release := memory.Borrow(int(f.size))
		defer release()
		if _, err := io.ReadFull(f, compressed); err != nil {
			return nil, err
		}
		return gunzip(compressed, h.offset, h.length)
	}
	if f.size < end {
		return nil, truncated(f.size, end)
	}
	if _, err := io.CopyN(io.Discard, f, h.offset); err != nil {
		return nil, err
	}
	data := aligned(0, h.length)
	if _, err := io.ReadFull(f, data); err != nil {
		return nil, err
	}
	// A zip checks its checksum only on reaching the end.
	if _, err := f.ReadByte(); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return data, nil
}

// aligned returns offset+length bytes to be filled, in which a number of any type can start at offset.
func aligned(offset, length int64) []byte {
	pad := -offset & 7
	return memory.Uncleared(int(pad + offset + length))[pad:]
}

// decode turns stored voxels into the Data of a volume, in place where it can.
func (h *Header) decode(data []byte) any {
	width := h.datatype.width()
	if h.swapped && width > 1 {
		for at := 0; at < len(data); at += width {
			slices.Reverse(data[at : at+width])
		}
	}
	switch {
	case h.planar:
		data = transpose(data, 3, width)
	case h.datatype.parts == 4: // drop alpha
		for n := range len(data) / 4 {
			copy(data[3*n:3*n+3], data[4*n:])
		}
		data = data[:len(data)/4*3]
	case h.datatype.parts == 2 && width == 4:
		return magnitude(memory.Numbers(h.datatype.elem, data).([]float32))
	case h.datatype.parts == 2:
		return magnitude(memory.Numbers(h.datatype.elem, data).([]float64))
	}
	return memory.Numbers(h.datatype.elem, data)
}

func magnitude[T float32 | float64](pairs []T) []T {
	for n := range len(pairs) / 2 {
		pairs[n] = T(math.Hypot(float64(pairs[2*n]), float64(pairs[2*n+1])))
	}
	return pairs[:len(pairs)/2]
}
