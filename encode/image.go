package encode

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
)

// A Format says how pictures are compressed. The zero value is PNG.
type Format struct {
	JPEGQuality int `json:"jpeg_quality,omitempty"` // 1 to 100; 0 is PNG
}

// Validate reports a quality that is out of range.
func (f Format) Validate() error {
	if f.JPEGQuality < 0 || f.JPEGQuality > 100 {
		return fmt.Errorf("a JPEG quality of %d is out of range; use 1 to 100, or 0 for PNG", f.JPEGQuality)
	}
	return nil
}

// Extension returns ".png" or ".jpg".
func (f Format) Extension() string {
	if f.JPEGQuality > 0 {
		return ".jpg"
	}
	return ".png"
}

// NewImage compresses img at 8 bits a sample, with transparent parts shown on
// black. The result holds pixels only, no metadata.
func NewImage(img image.Image, format Format) (*Image, error) {
	if err := format.Validate(); err != nil {
		return nil, err
	}
	size := img.Bounds().Size()
	if size.X < 1 || size.Y < 1 {
		return nil, errors.New("the picture has no pixels")
	}
	if format.JPEGQuality == 0 {
		return &Image{MIME: "image/png", Data: encodePNG(img), Width: size.X, Height: size.Y}, nil
	}
	var data bytes.Buffer
	if err := jpeg.Encode(&data, img, &jpeg.Options{Quality: format.JPEGQuality}); err != nil {
		return nil, err
	}
	return &Image{MIME: "image/jpeg", Data: data.Bytes(), Width: size.X, Height: size.Y}, nil
}
