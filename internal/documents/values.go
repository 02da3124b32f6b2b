package documents

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	// The parser that kubectl uses, with its YAML 1.1 scalars: yes, off, 0644.
	yaml "go.yaml.in/yaml/v2"
	"k8s.io/apimachinery/pkg/util/json"
)

// values decodes a piece into plain JSON values. There is more than one only
// if a document starts on the line of its separator.
func (r *reader) values(p piece) ([]any, error) {
	parsed, err := parse(p)
	if err != nil {
		return nil, err
	}
	c := converter{at: p.source, room: int64(len(p.text)) + MaxExpansion - r.expansion.Load()}
	for i := range parsed {
		if parsed[i], err = c.convert(parsed[i], 0); err != nil {
			return nil, err
		}
	}
	r.expansion.Add(max(c.size-int64(len(p.text)), 0))
	return parsed, nil
}

func parse(p piece) ([]any, error) {
	if p.isJSON {
		var value any
		if json.Unmarshal(p.text, &value) != nil {
			return nil, p.source.errorf("a number is out of range. Put it in quotes")
		}
		return []any{value}, nil
	}
	// Unmarshal would stop after the first document, and ignore what follows it.
	decoder := yaml.NewDecoder(bytes.NewReader(p.text))
	var values []any
	for {
		var value any
		switch err := decoder.Decode(&value); {
		case errors.Is(err, io.EOF):
			return values, nil
		case err != nil:
			return nil, syntaxError(p, err)
		}
		values = append(values, value)
	}
}

var (
	yamlMessage = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`) })
	// The library counts lines from 0 for these, and from 1 for the rest.
	countedFromZero = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^did not find expected (key|node content|'-' indicator|',' or|<document start>)`)
	})
)

// syntaxError rewords the parser's error, which is only text. Its complaints
// about syntax are fixed sentences; those about meaning quote the input.
func syntaxError(p piece, err error) *Error {
	at := p.source
	match := yamlMessage().FindStringSubmatch(err.Error())
	problem := match[2]
	if line, _ := strconv.Atoi(match[1]); line > 0 && at.Line > 0 {
		if !countedFromZero().MatchString(problem) {
			line--
		}
		at.Line += line
	}
	switch first, _, _ := strings.Cut(problem, " "); {
	case problem == "document contains excessive aliasing":
		return expandsTooFar(at)
	case first == "exceeded":
		return tooDeep(at)
	case first == "unknown" || first == "anchor":
		problem = "an alias has no anchor before it. Put a value that starts with * in quotes"
	case first == "cannot":
		problem = "a value does not fit its !! tag"
	case first == "unmarshal" || strings.HasPrefix(problem, "invalid map key"):
		problem = "a key is a map or a list. If this is a template with {{ }}, render it first"
	default:
		problem += likelyCause(p.text, problem)
	}
	return at.errorf("not valid YAML: %s", problem)
}

// likelyCause names what pasting from a web page or another language leaves behind.
func likelyCause(text []byte, problem string) string {
	switch {
	case topLevel(text, "```") > 0:
		return ". Remove the Markdown fence"
	case bytes.Contains(text, []byte("\u00a0")):
		return ". The document has a no-break space, which YAML does not take for a space"
	case regexp.MustCompile(`(?m)^\s*//`).Match(text):
		return ". A comment starts with #, not //"
	case problem == "found character that cannot start any token" || strings.Contains(problem, "tab character"):
		return ". Indent with spaces, and put a value that starts with @, % or ` in quotes"
	}
	return ""
}

func expandsTooFar(at Source) *Error {
	return at.overLimit("YAML aliases expand too far: they may add %d MiB, and may not make up nearly all of a large document. Write the values out", MaxExpansion>>20)
}

func tooDeep(at Source) *Error {
	return at.overLimit("it is nested deeper than the limit of %d levels", MaxDepth)
}

// converter turns parsed values into what they would be after a trip through
// JSON, and measures them on the way.
type converter struct {
	at         Source
	size, room int64
}

func (c *converter) convert(value any, depth int) (converted any, err error) {
	c.size += 2 // The least that a value takes to write.
	if text, ok := value.(string); ok {
		c.size += int64(len(text))
	}
	switch {
	case depth > MaxDepth:
		return nil, tooDeep(c.at)
	case c.size > c.room:
		return nil, expandsTooFar(c.at)
	}
	switch value := value.(type) {
	case map[any]any:
		return convertMap(c, value, depth)
	case map[string]any:
		return convertMap(c, value, depth)
	case []any:
		items := make([]any, len(value))
		for i := 0; i < len(value) && err == nil; i++ {
			items[i], err = c.convert(value[i], depth+1)
		}
		return items, err
	case int:
		return int64(value), nil
	case uint64:
		return float64(value), nil // The API has no wider integer than int64.
	case float64:
		return c.number(value)
	case time.Time:
		return value.Format(time.RFC3339Nano), nil
	}
	return value, nil
}

func (c *converter) number(value float64) (any, error) {
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
		return nil, c.at.errorf("JSON has no .inf or .nan. Put the value in quotes")
	case value == math.Trunc(value) && math.Abs(value) < 1<<63:
		return int64(value), nil
	}
	return value, nil
}

func convertMap[Key comparable](c *converter, entries map[Key]any, depth int) (any, error) {
	fields := make(map[string]any, len(entries))
	for key, value := range entries {
		var name string
		switch key := any(key).(type) {
		case string:
			name = key
		case nil:
			return nil, c.at.errorf("a key is null. Put it in quotes")
		default:
			name = fmt.Sprint(key)
		}
		if _, taken := fields[name]; taken {
			return nil, c.at.errorf(`two keys of one map mean the same, as yes and "true" do. Put them in quotes`)
		}
		c.size += int64(len(name))
		var err error
		if fields[name], err = c.convert(value, depth+1); err != nil {
			return nil, err
		}
	}
	return fields, nil
}
