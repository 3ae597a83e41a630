package sheet

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/scanbench/scanbench/internal/lazy"
)

const byteOrderMark = "\ufeff"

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

// notWestern matches what other code pages give when they are read as Windows-1252:
// four foreign letters in a row, a byte with no meaning, or Mac Roman's é, ä and ü.
var notWestern = lazy.Regexp(`[^\x00-\x7f]{4}|\x{fffd}|[a-z][ŽŠŸ]`)

// toUTF8 reads text that is not UTF-8 as Windows-1252, which Excel's "CSV" is.
func toUTF8(text []byte) ([]byte, error) {
	if utf8.Valid(text) {
		return text, nil
	}
	text, err := charmap.Windows1252.NewDecoder().Bytes(text)
	if err != nil || notWestern().Match(text) {
		return nil, errEncoding
	}
	return text, nil
}
