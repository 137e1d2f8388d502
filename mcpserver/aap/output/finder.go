package output

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// longS is the one letter that matches an ASCII letter in any case without being it in lower case.
const longS = "\u017f"

// finder takes the pattern both as text and as an expression, since "fatal: [web1]" and "fatal|failed" are both typed.
func finder(pattern string) func(string) int {
	if pattern == "" {
		return func(string) int { return 0 }
	}
	texts := []string{strings.ToLower(pattern)}
	expression, err := regexp.Compile("(?i)" + pattern)
	isExpression := err == nil && regexp.QuoteMeta(pattern) != pattern
	// Words with bars between them are the usual expression, and need no more than to be found as texts.
	if words := strings.ReplaceAll(pattern, "|", ""); isExpression && regexp.QuoteMeta(words) == words {
		texts, isExpression = strings.Split(texts[0], "|"), false
	}
	mayMatch := anyLine
	if tree, err := syntax.Parse("(?i)"+pattern, syntax.Perl); err == nil {
		mayMatch = prefilter(tree)
	}
	return func(line string) int {
		lower := strings.ToLower(line)
		for _, text := range texts {
			if at := strings.Index(lower, text); at >= 0 {
				return at
			}
		}
		if isExpression && (mayMatch(lower) || strings.Contains(lower, longS)) {
			if match := expression.FindStringIndex(line); match != nil {
				return match[0]
			}
		}
		return -1
	}
}

// A lineTest judges a line in lower case.
type lineTest = func(lower string) bool

func anyLine(string) bool { return true }

// prefilter passes the lines that hold the ASCII texts without which an expression cannot match.
// Go's matcher has no such shortcut when it ignores case.
func prefilter(tree *syntax.Regexp) lineTest {
	parts := make([]lineTest, len(tree.Sub))
	for i, sub := range tree.Sub {
		parts[i] = prefilter(sub)
	}
	switch op := tree.Op; {
	case op == syntax.OpLiteral && slices.Max(tree.Rune) <= unicode.MaxASCII:
		text := strings.ToLower(string(tree.Rune))
		return func(lower string) bool { return strings.Contains(lower, text) }
	case op == syntax.OpAlternate:
		return func(lower string) bool {
			return slices.ContainsFunc(parts, func(passes lineTest) bool { return passes(lower) })
		}
	case op == syntax.OpConcat, op == syntax.OpCapture, op == syntax.OpPlus, op == syntax.OpRepeat && tree.Min > 0:
		return func(lower string) bool {
			return !slices.ContainsFunc(parts, func(passes lineTest) bool { return !passes(lower) })
		}
	}
	return anyLine
}
