package nifti

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/scanbench/scanbench/internal/deflate"
	"github.com/scanbench/scanbench/volume/internal/inflate"
)

const pieceSize = 512 << 10

// A compressor appends a piece to out, as blocks that end on a byte, so that pieces can be joined.
type compressor func(out, piece []byte) []byte

var searchers = sync.Pool{New: func() any {
	writer, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	return writer
}}

// searchForRepeats is the compressor for any data.
func searchForRepeats(out, piece []byte) []byte {
	writer, buffer := searchers.Get().(*flate.Writer), bytes.NewBuffer(out)
	defer searchers.Put(writer)
	writer.Reset(buffer)
	_, _ = writer.Write(piece) // a bytes.Buffer does not fail
	_ = writer.Flush()
	return buffer.Bytes()
}

// compressorFor tries both compressors on a sample of the voxels, and returns
// the faster unless its output is clearly larger, as it is for masks and most CT.
func compressorFor(voxels []byte) compressor {
	const parts, partSize = 16, 16 << 10
	const allowance = 1.05
	if len(voxels) < parts*partSize {
		return searchForRepeats
	}
	sample := make([]byte, 0, parts*partSize)
	for n := range parts {
		sample = append(sample, voxels[n*(len(voxels)/parts):][:partSize]...)
	}
	searched, plain := searchForRepeats(nil, sample), deflate.AppendPiece(nil, sample)
	if float64(len(plain)) > allowance*float64(len(searched)) {
		return searchForRepeats
	}
	return deflate.AppendPiece
}

// writeGzip writes a file as one gzip member (RFC 1952), as pigz does: its pieces
// are compressed apart and in parallel, a few ahead of the one being written.
func writeGzip(w io.Writer, header, voxels []byte) error {
	if _, err := io.WriteString(w, inflate.Signature+"\x00\x00\x00\x00\x00\x00\xff"); err != nil { // no name or time
		return err
	}
	pieces := slices.AppendSeq([][]byte{header}, slices.Chunk(voxels, pieceSize))
	compress := compressorFor(voxels)
	var running sync.WaitGroup
	defer running.Wait()
	var pending []chan []byte
	start := func(buffer []byte) {
		next, done := pieces[len(pending)], make(chan []byte, 1)
		pending = append(pending, done)
		running.Go(func() { done <- compress(buffer, next) })
	}
	for range min(2*runtime.GOMAXPROCS(0), len(pieces)) {
		start(nil)
	}
	var sum, length uint32
	for n, piece := range pieces {
		sum = crc32.Update(sum, crc32.IEEETable, piece)
		length += uint32(len(piece))
		compressed := <-pending[n]
		if _, err := w.Write(compressed); err != nil {
			return err
		}
		if len(pending) < len(pieces) {
			start(compressed[:0])
		}
	}
	end := []byte{3, 0} // an empty last block
	_, err := w.Write(binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(end, sum), length))
	return err
}
