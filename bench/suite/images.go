package suite

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"github.com/scanbench/scanbench/bench/internal/digest"
	"github.com/scanbench/scanbench/encode"
	"github.com/scanbench/scanbench/internal/lazy"
	"github.com/scanbench/scanbench/internal/output"
	"github.com/scanbench/scanbench/internal/output/message"
)

// imageName is the only form that Picture.File may take, so that a suite from
// elsewhere cannot have another file read or written.
var imageName = lazy.Regexp(`^images/([0-9a-f]{32})\.(png|jpg)$`)

// Load reads the picture from the suite or run folder dir, and checks that its
// bytes are the ones that were prepared.
func (p Picture) Load(dir string) (*encode.Image, error) {
	name := imageName().FindStringSubmatch(p.File)
	if name == nil {
		return nil, message.Errorf("%q is not the name of a prepared image", p.File)
	}
	path := filepath.Join(dir, filepath.FromSlash(p.File))
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if digest.Bytes(data) != name[1] {
		return nil, message.Errorf("%s is not the image that was prepared; restore it, or prepare the case again", path)
	}
	mime := "image/" + strings.Replace(name[2], "jpg", "jpeg", 1)
	return &encode.Image{MIME: mime, Data: data, Width: p.Width, Height: p.Height}, nil
}

// An imageStore keeps images under their hashes. With no dir it keeps nothing.
type imageStore struct {
	dir string
}

func (s imageStore) put(img *encode.Image) (Picture, error) {
	extension := ".png"
	if img.MIME == "image/jpeg" {
		extension = ".jpg"
	}
	picture := Picture{File: "images/" + digest.Bytes(img.Data) + extension, Width: img.Width, Height: img.Height}
	return picture, s.write(picture.File, img.Data)
}

func (s imageStore) copy(from string, picture Picture) error {
	img, err := picture.Load(from)
	if err != nil {
		return err
	}
	return s.write(picture.File, img.Data)
}

func (s imageStore) write(name string, data []byte) error {
	if s.dir == "" {
		return nil
	}
	path := filepath.Join(s.dir, filepath.FromSlash(name))
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return output.Explain(path, err)
	}
	return output.Write(path, output.Bytes(data))
}

// CopyImages copies a prepared case's images from one suite or run folder to another.
func (c *Case) CopyImages(from, to string) error {
	return c.Prepared.pictures(func(picture Picture) error { return imageStore{to}.copy(from, picture) })
}
