package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const byteOrderMark = "\ufeff"

// asBytes turns UTF-16 and UTF-32 into UTF-8, and drops the byte-order mark.
// Other text is left for toUTF8, which judges each record when it is whole.
func asBytes(in *bufio.Reader, head []byte) *bufio.Reader {
	if wide := wideEncoding(head); wide != nil {
		in = bufio.NewReaderSize(wide.NewDecoder().Reader(in), headSize)
	}
	for {
		if start, _ := in.Peek(len(byteOrderMark)); string(start) != byteOrderMark {
			return in
		}
		_, _ = in.Discard(len(byteOrderMark)) // just peeked
	}
}

func wideEncoding(head []byte) encoding.Encoding {
	starts := func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) }
	// Without a mark, the ASCII of a header shows as every second byte being zero.
	var zeros [2]int
	head = head[:min(len(head), 64)]
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case starts("\xff\xfe\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case starts("\xff\xfe"), zeros[0] == 0 && zeros[1] > len(head)/4:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case starts("\xfe\xff"), zeros[1] == 0 && zeros[0] > len(head)/4:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

const saveAs = "save it as CSV UTF-8, xlsx or JSON Lines"

var foreignFormats = []struct{ magic, cause string }{
	{"\xd0\xcf\x11\xe0", "this is an old .xls workbook, or one with a password; " + saveAs},
	{"\x1f\x8b", "this file is compressed; unpack it first"},
	{"PAR1", "this is a Parquet file; 'scanbench import table' reads those"},
	{"%PDF-", "this is a PDF, not a table; " + saveAs},
	{`{\rtf`, "this is rich text; save it as plain text"},
	{"<?xml", "this is XML; " + saveAs},
	{"<!DOCTYPE", "this is a web page, not a table; " + saveAs},
	{"<html", "this is a web page, not a table; " + saveAs},
	{"version https://git-lfs", "this is a Git LFS pointer, not the file itself; run 'git lfs pull'"},
}

func refuseBinary(head []byte) error {
	for _, format := range foreignFormats {
		if bytes.HasPrefix(head, []byte(format.magic)) {
			return errors.New(format.cause)
		}
	}
	head = head[:min(len(head), 512)]
	controls := 0
	for _, b := range head {
		if b < ' ' && !strings.ContainsRune("\t\n\r\x1b", rune(b)) {
			controls++
		}
	}
	if controls > 2+len(head)/16 {
		return errors.New("this is not CSV, TSV, xlsx, JSON or JSON Lines")
	}
	return nil
}

var errEncoding = errors.New("the text is neither UTF-8, UTF-16 nor Windows-1252; " + saveAs)

// toUTF8 reads the bytes that are not UTF-8 as Windows-1252. Every byte string
// is nearly valid in that, so it refuses what Western text does not look like:
// four such bytes in a row (Cyrillic, Greek or East Asian code pages), a byte
// with no meaning, or Ž, Š or Ÿ inside a word (Mac Roman's é, ä and ü).
func toUTF8(text []byte) ([]byte, error) {
	if utf8.Valid(text) {
		return text, nil
	}
	out := make([]byte, 0, len(text)+len(text)/8)
	for at, run := 0, 0; at < len(text); {
		r, size := utf8.DecodeRune(text[at:])
		if run += size; r < utf8.RuneSelf {
			run = 0
		}
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(text[at])
			inWord := at > 0 && 'a' <= text[at-1] && text[at-1] <= 'z'
			if run >= 4 || r == utf8.RuneError || inWord && strings.ContainsRune("ŽŠŸ", r) {
				return nil, errEncoding
			}
		}
		out, at = utf8.AppendRune(out, r), at+size
	}
	return out, nil
}
