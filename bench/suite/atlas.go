package suite

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/scanbench/scanbench/internal/lazy"
	"github.com/scanbench/scanbench/internal/limits"
	"github.com/scanbench/scanbench/perception"
	"github.com/scanbench/scanbench/study"
)

// ReadAtlas reads a volume of region numbers, and their names from a text file
// beside it. For aal.nii.gz that is aal.nii or aal, followed by .txt, .tsv, .csv
// or .lut, with a number and a name on each line. This covers the tables of
// MRIcron, FreeSurfer, ITK-SNAP and BIDS.
func ReadAtlas(ctx context.Context, path string) (*perception.Atlas, error) {
	labels, err := study.ReadMask(ctx, path)
	if err != nil {
		return nil, err
	}
	unzipped := strings.TrimSuffix(path, ".gz")
	stem := strings.TrimSuffix(unzipped, filepath.Ext(unzipped))
	for _, extension := range []string{".txt", ".tsv", ".csv", ".lut"} {
		for _, base := range []string{unzipped, stem} {
			names, err := readRegionNames(base + extension)
			if err != nil {
				return nil, err
			}
			if len(names) > 0 {
				return &perception.Atlas{Labels: labels, Names: names}, nil
			}
		}
	}
	return nil, fmt.Errorf("%s: the atlas has no region names; write them to %s.txt, a number and a name on each line", path, stem)
}

// readRegionNames returns no names for a file that is missing or is not text,
// as MRIcron's colour tables are not.
func readRegionNames(path string) (map[int]string, error) {
	info, err := os.Stat(path)
	if os.IsNotExist(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := limits.Line.Check(info.Size()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	data, err := os.ReadFile(path)
	if err != nil || slices.Contains(data, 0) {
		return nil, err
	}
	return parseRegionNames(string(data)), nil
}

var (
	regionLine = lazy.Regexp(`^\s*"?(\d+)"?\s*([\t,; ])\s*(.+)`)
	quotedName = lazy.Regexp(`"([^"]*\pL[^"]*)"`)
	sidedName  = lazy.Regexp(`^(?:([LR]) (.+)|(.+) ([LR]))$`)
	// Colours and codes follow a name, after white space.
	trailingNumbers = lazy.Regexp(`(?:\s+[\d.]+)+$`)
)

func parseRegionNames(text string) map[int]string {
	names := map[int]string{}
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		match := regionLine().FindStringSubmatch(strings.TrimSpace(line))
		if match == nil || !utf8.ValidString(line) {
			continue
		}
		name := match[3]
		quoted := quotedName().FindStringSubmatch(name)
		if quoted != nil {
			name = quoted[1]
		} else if match[2] != " " {
			name, _, _ = strings.Cut(name, match[2])
		} else if bare := trailingNumbers().ReplaceAllString(name, ""); !strings.Contains(bare, " ") {
			name = bare
		}
		number, err := strconv.Atoi(match[1])
		if err == nil && number > 0 && strings.ContainsFunc(name, unicode.IsLetter) {
			names[number] = readableName(name)
		}
	}
	return names
}

// readableName turns Frontal_Sup_L into "left Frontal Sup".
func readableName(name string) string {
	name = strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == ' ' || !unicode.IsPrint(r) }), " ")
	m := sidedName().FindStringSubmatch(name)
	if m != nil {
		return map[string]string{"L": "left ", "R": "right "}[m[1]+m[4]] + m[2] + m[3]
	}
	return name
}
