package object

import (
	"fmt"
	"regexp"
	"strconv"
	"sync"
)

// pathStep matches .name, [0] or ["key"].
var pathStep = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:\.\s*([\pL_][\pL\pN_-]*)|\[\s*(\d+)\s*\]|\[\s*("(?:[^"\\]|\\.)*")\s*\])\s*`)
})

// ParsePath reads a path that a user wrote, such as `a.b[0]["k"]`.
func ParsePath(text string) (Path, error) {
	var path Path
	for rest := "." + text; rest != ""; {
		match := pathStep().FindStringSubmatch(rest)
		if match == nil {
			return nil, badPath(text)
		}
		var next any = match[1]
		var err error
		if match[2] != "" {
			next, err = strconv.Atoi(match[2])
		} else if match[3] != "" {
			next, err = strconv.Unquote(match[3])
		}
		if err != nil {
			return nil, badPath(text)
		}
		path, rest = append(path, next), rest[len(match[0]):]
	}
	return path, nil
}

func badPath(text string) error {
	return fmt.Errorf(`%q is not a field path: write it like status.conditions[0].type or metadata.labels["app.kubernetes.io/name"], with no wildcard`, text)
}
