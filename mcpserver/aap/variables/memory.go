package variables

import (
	"context"
	"errors"
	"strings"

	"golang.org/x/sync/semaphore"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/redact"
)

const (
	// maxWorking is the memory for the trees of all callers together: a quarter of a pod's default limit.
	maxWorking = 128 << 20
	// maxAlone is the most for one caller, whose work then runs alone.
	maxAlone = 320 << 20
	// negligible work never waits, so that large documents hold up no ordinary launch.
	negligible = 1 << 20

	bytesPerMark, bytesPerByte = 400, 8
)

// working belongs to the process, as its memory does.
var working = semaphore.NewWeighted(maxWorking)

// withinMemory does some work on texts once there is memory for it. The wait is short, since tool.Share admits little large text.
func withinMemory(stored, written string, work func() (string, error)) (string, error) {
	need := memoryFor(stored) + memoryFor(written)
	if strings.Contains(written, redact.Marker) {
		need += memoryFor(stored) // the text as it was shown is parsed too
	}
	switch {
	case need > maxAlone:
		return "", errors.New("the stored and the written variables together have too many values; send only those that change")
	case mayHaveAliases(stored) || mayHaveAliases(written):
		need = maxWorking // they can make much of little
	case need <= negligible:
		return work()
	}
	need = min(need, maxWorking)
	if err := working.Acquire(context.Background(), need); err != nil {
		return "", err
	}
	defer working.Release(need)
	return work()
}

// memoryFor estimates what the tree of a text takes.
func memoryFor(text string) int64 {
	if checkSize(text) != nil {
		return 0 // it is never parsed
	}
	return int64(countMarks(text)*bytesPerMark + len(text)*bytesPerByte)
}

func mayHaveAliases(text string) bool {
	return strings.Contains(text, "&") && strings.Contains(text, "*") && !redact.ValidJSON(text)
}

// countMarks counts the punctuation that can begin a value. Each mark makes about two nodes at most.
func countMarks(text string) (marks int) {
	for i := range len(text) {
		switch text[i] {
		case ',', '[', '{', '?':
			marks++
		case '-', ':':
			if i+1 == len(text) || !isAlphanumeric(text[i+1]) {
				marks++
			}
		}
	}
	return marks
}

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}
