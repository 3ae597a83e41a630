package dicom

import (
	"context"
	"crypto/sha256"
	"io/fs"

	"github.com/scanbench/scanbench/dicom/internal/scan"
	"github.com/scanbench/scanbench/internal/memory"
	"github.com/scanbench/scanbench/internal/output/message"
)

// A frameReader decodes the frames of one open file.
type frameReader struct {
	*format
	source  *scan.Reader
	whole   []byte   // the pixel value, if frames cannot be read one by one
	streams [][]byte // of compressed frames
}

func (f *file) withPixels(fsys fs.FS, use func(*scan.Reader) error) error {
	source, err := fsys.Open(f.name)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	r, err := f.format.pixels.Open(source)
	if err != nil {
		return err
	}
	if err := use(r); err != nil {
		return err
	}
	return r.Finish()
}

// withFrames opens the file for use, and names it in any error but that of ctx.
func (f *file) withFrames(ctx context.Context, fsys fs.FS, use func(*frameReader) error) error {
	err := f.withPixels(fsys, func(source *scan.Reader) (err error) {
		r := &frameReader{format: &f.format, source: source}
		if r.pixels.Encapsulated || r.allocated == 1 || r.bytesInWords() {
			var release func()
			r.whole, release = memory.Borrow(int(min(r.pixels.Length, r.longestValue())))
			defer release()
			if err := source.Fill(r.whole, 0); err != nil {
				return err
			}
		}
		if r.pixels.Encapsulated {
			r.streams, err = scan.Frames(r.whole, r.frames)
			if err != nil {
				return err
			}
		} else if r.bytesInWords() {
			swapBytes(r.whole, 2)
		}
		return use(r)
	})
	if err != nil && ctx.Err() == nil {
		return message.InFile(f.name, withoutPath(err))
	}
	return err
}

// longestValue bounds the pixel value by the size of the image, which no coder
// expands so much. An archive can claim any size for a file.
func (f *format) longestValue() int64 { return 4*int64(f.decodedBytes())*int64(f.frames) + 16<<20 }

// bytesInWords reports whether pixels of a byte or less are packed into
// big-endian words, which swaps each pair.
func (f *format) bytesInWords() bool {
	return f.pixels.BigEndian && f.pixels.VR == scan.OW && f.allocated <= 8
}

// sequential reports whether frames must be decoded in order, one at a time.
func (r *frameReader) sequential() bool { return r.whole == nil && !r.source.Random() }

// probe makes sure that a compressed file holds what its header says, before
// the volume of that many such files is allocated. It is spared where the
// volume is small or in proportion to the bytes that exist.
func (f *file) probe(ctx context.Context, fsys fs.FS, files int) error {
	const small, usualRatio = 64 << 20, 16
	p, size := f.format.pixels, int64(f.format.decodedBytes())*int64(f.format.frames)
	if size*int64(files) < small || !p.Deflated() && size < usualRatio*p.Length {
		return nil
	}
	return f.withFrames(ctx, fsys, func(r *frameReader) error {
		if !p.Encapsulated {
			return r.source.Fill(make([]byte, 1), p.Length-1)
		}
		return r.decode(make([]byte, r.decodedBytes()), 0)
	})
}

// pixelDigest returns a hash of the pixels as stored. A file that cannot be read
// gets one that is like no other, so that it is kept and Load reports it.
func (f *file) pixelDigest(fsys fs.FS) [sha256.Size]byte {
	digest := sha256.New()
	chunk, release := memory.Borrow(1 << 16)
	defer release()
	err := f.withPixels(fsys, func(r *scan.Reader) (err error) {
		for at, length := int64(0), f.format.pixels.Length; at < length && err == nil; at += int64(len(chunk)) {
			part := chunk[:min(int64(len(chunk)), length-at)]
			err = r.Fill(part, at)
			digest.Write(part)
		}
		return err
	})
	if err != nil {
		return sha256.Sum256([]byte(f.name))
	}
	return [sha256.Size]byte(digest.Sum(nil))
}

// decode fills dst, of decodedBytes, with a frame: little endian, free of
// unused bits, and RGB if it has colour.
func (r *frameReader) decode(dst []byte, frame int) error {
	samples := dst
	if r.palette != nil {
		var release func()
		samples, release = memory.Borrow(r.Samples() * r.sampleBytes())
		defer release()
	}
	var err error
	if r.pixels.Encapsulated {
		err = r.decompress(samples, r.streams[frame])
	} else {
		err = r.readNative(samples, frame)
	}
	if err == nil && r.palette != nil {
		r.applyPalette(dst, samples)
	}
	return err
}

func (r *frameReader) readNative(dst []byte, frame int) error {
	start, stored := r.frameBits()*int64(frame), dst[:r.frameBits()/8]
	switch {
	case r.allocated == 1:
		unpackBits(dst, r.whole, start)
		return nil
	case r.whole != nil:
		copy(stored, r.whole[start/8:])
	default:
		if err := r.source.Fill(stored, start/8); err != nil {
			return err
		}
	}
	if r.pixels.BigEndian {
		swapBytes(stored, r.sampleBytes())
	}
	if r.subsampled() {
		expandChroma(dst)
	} else if r.planar && r.Components > 1 {
		interleave(dst, r.sampleBytes())
	}
	r.normalise(dst)
	return nil
}
