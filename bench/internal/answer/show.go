package answer

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/scanbench/scanbench/internal/lazy"
)

// A Show is one entry of a request for further images.
type Show struct {
	Sequence, Plane, Window string
	At, Zoom, X, Y          float64
	Visit                   int

	Fault error // why the entry cannot be read
}

var showKey = lazy.Regexp(`(?i)\{\s*["'“]?show["'”]?\s*:`)

// Shows returns the images that a reply asks for, or nothing if it is an answer.
// The last JSON object decides. A request that cannot be read is one entry with a Fault.
func Shows(reply string) []Show {
	var object struct{ Show json.RawMessage }
	if !Object(reply, &object) {
		if showKey().MatchString(Spoken(reply)) {
			return []Show{{Fault: errors.New("the JSON is incomplete")}}
		}
		return nil
	}
	var entries []json.RawMessage
	switch {
	case object.Show == nil, string(object.Show) == "false":
	case json.Unmarshal(object.Show, &entries) != nil:
		entries = []json.RawMessage{object.Show} // one entry, without its list
	}
	var shows []Show
	for _, entry := range entries {
		shows = append(shows, readShow(entry))
	}
	return shows
}

func readShow(entry json.RawMessage) Show {
	var fields struct {
		Sequence, Plane, Window string
		At, Zoom, X, Y, Visit   json.RawMessage
	}
	if json.Unmarshal(entry, &fields) != nil {
		return Show{Fault: errors.New(`each entry is an object, with "sequence", "plane" and "window" as text`)}
	}
	tidy := func(text string) string { return strings.ToLower(strings.TrimSpace(text)) }
	show := Show{Sequence: strings.TrimSpace(fields.Sequence), Plane: tidy(fields.Plane), Window: tidy(fields.Window)}
	number := func(name string, raw json.RawMessage, absent float64) float64 {
		if raw == nil || string(raw) == "null" {
			return absent
		}
		value, err := strconv.ParseFloat(strings.Trim(string(raw), `" `), 64)
		if err != nil {
			show.Fault = fmt.Errorf("%q is one number", name)
		}
		return value
	}
	show.At = number("at", fields.At, -1) // out of range, so that its absence is corrected
	show.Zoom = number("zoom", fields.Zoom, 1)
	show.X = number("x", fields.X, 0.5)
	show.Y = number("y", fields.Y, 0.5)
	show.Visit = int(number("visit", fields.Visit, 0))
	return show
}
