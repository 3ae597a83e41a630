// Package lazy compiles a regular expression when it is first used. Compiling
// them all at the start takes a fifth as long as converting a head.
package lazy

import (
	"regexp"
	"sync"
)

// A Pattern returns its regular expression, which the first call compiles.
type Pattern = func() *regexp.Regexp

// Regexp is regexp.MustCompile, put off.
func Regexp(expression string) Pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
