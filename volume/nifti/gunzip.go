package nifti

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
)

const (
	gzipSignature = "\x1f\x8b\x08"

	// maxRatio is the most that deflate can expand: 258 bytes from two bits.
	maxRatio = 1032

	// A claim above largeClaim bytes is counted before it is allocated, unless
	// the gzip trailer bears it out and scans do compress by that much.
	largeClaim = 256 << 20
	usualRatio = 16

	// maxSurplus bounds what is inflated after the voxels to reach the checksum.
	maxSurplus = 256 << 20
)

// gunzipStart returns up to n bytes from the start of a gzip stream.
func gunzipStart(r io.Reader, n int64) ([]byte, error) {
	z, err := gzip.NewReader(r)
	if err != nil {
		return nil, damaged(err)
	}
	start, err := io.ReadAll(io.LimitReader(z, n))
	if len(start) >= size1 {
		return start, nil // damage further on is reported with the voxels
	}
	return start, damaged(err)
}

// gunzip returns length bytes from offset in the content of a gzip file,
// aligned for any number.
func gunzip(src []byte, offset, length int64) ([]byte, error) {
	end, size := offset+length, int64(len(src))
	if size < 4 || end/maxRatio > size {
		return nil, fmt.Errorf("the file is truncated: %d compressed bytes cannot hold the %d that the header calls for; copy it again", size, end)
	}
	if end > largeClaim && (end/usualRatio > size || binary.LittleEndian.Uint32(src[size-4:]) != uint32(end)) {
		if err := holds(src, end); err != nil {
			return nil, damaged(err)
		}
	}
	dst := aligned(offset, length)
	if err := inflate(dst, src); err != nil {
		return nil, damaged(err)
	}
	return dst[offset:], nil
}

// holds returns an error unless the content of a gzip file has at least n bytes.
func holds(src []byte, n int64) error {
	z, err := gzip.NewReader(bytes.NewReader(src))
	if err == nil {
		_, err = io.CopyN(io.Discard, z, n)
	}
	return err
}

// inflate fills dst from the start of a gzip file's content and checks every
// checksum. The file may have several members, more content than dst takes, and
// padding after its last member. Too little content is io.ErrUnexpectedEOF.
func inflate(dst, src []byte) error {
	z, err := gzip.NewReader(bytes.NewReader(src))
	if err != nil {
		return err
	}
	for len(dst) > 0 {
		n, err := z.Read(dst)
		dst = dst[n:]
		switch {
		case err == nil:
		case len(dst) == 0 && (errors.Is(err, io.EOF) || errors.Is(err, gzip.ErrHeader)):
			return nil
		default:
			return err
		}
	}
	switch _, err := io.CopyN(io.Discard, z, maxSurplus); {
	case err == nil:
		return errors.New("it holds far more than its header describes")
	case errors.Is(err, io.EOF) || errors.Is(err, gzip.ErrHeader):
		return nil
	default:
		return err
	}
}

func damaged(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the file is truncated: its compressed data ends early; copy it again")
	}
	return fmt.Errorf("the compressed data is damaged (%w); copy the file again", err)
}
