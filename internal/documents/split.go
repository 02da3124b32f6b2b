package documents

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// piece is the text of one document, from its first line that is not a comment.
type piece struct {
	text   []byte
	isJSON bool
	source Source
	from   *input
}

var newline = []byte("\n")

// split cuts a text into at most limit documents.
func split(name string, content []byte, limit int) ([]piece, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return nil, Source{File: name}.errorf("%v. Save it as UTF-8", err)
	}
	// As in kubectl, the last line ends like the others, which matters to a block scalar.
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), newline), []byte("\r"), newline)
	if !bytes.HasSuffix(text, newline) {
		text = append(text, '\n')
	}
	s := splitter{limit: limit, at: Source{File: name}}
	start, offset, number := -1, 0, 0
	for line := range bytes.Lines(append(text, "---"...)) {
		number++
		switch {
		case !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0:
			return nil, Source{File: name, Line: number}.errorf("this is not UTF-8 text. Save it as UTF-8")
		case isSeparator(line):
			if start >= 0 {
				if err := s.add(text[start:offset]); err != nil {
					return nil, err
				}
			}
			start = -1
		case start < 0 && !isBlank(line):
			start, s.at.Line = offset, number
		}
		offset += len(line)
	}
	return s.pieces, nil
}

// withoutBOM removes the mark that joining files leaves in the middle of a text.
func withoutBOM(line []byte) []byte { return bytes.TrimPrefix(line, []byte("\ufeff")) }

func isBlank(line []byte) bool {
	line = bytes.TrimSpace(withoutBOM(line))
	return len(line) == 0 || line[0] == '#'
}

func isSeparator(line []byte) bool {
	line = withoutBOM(line)
	if bytes.HasPrefix(line, []byte("---")) || bytes.HasPrefix(line, []byte("...")) {
		return isBlank(line[3:])
	}
	return bytes.HasPrefix(line, []byte("%YAML "))
}

type splitter struct {
	pieces []piece
	limit  int
	at     Source
}

// add takes what stands between two separators: YAML, or a stream of JSON objects.
func (s *splitter) add(text []byte) error {
	text = withoutBOM(text)
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		before := *s
		if err := s.addJSON(text); !errors.Is(err, errNotJSON) {
			return err
		}
		// YAML's flow style starts with a brace too, and may end in a comment.
		*s = before
	}
	return s.emit(text, false)
}

var errNotJSON = errors.New("not a stream of JSON objects")

func (s *splitter) addJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	for counted, decoded := 0, 0; ; decoded++ {
		start := len(text) - len(bytes.TrimLeft(text[decoder.InputOffset():], " \t\n"))
		s.at.Line += bytes.Count(text[counted:start], newline)
		counted = start
		var value json.RawMessage
		switch err := decoder.Decode(&value); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && (decoded == 0 || text[start] != '{'):
			return errNotJSON
		case err != nil:
			s.at.Document++
			return s.at.errorf("the JSON that starts here is not valid")
		}
		if err := s.emit(value, true); err != nil {
			return err
		}
	}
}

func (s *splitter) emit(text []byte, isJSON bool) error {
	s.at.Document++
	if len(s.pieces) >= s.limit {
		return tooMany(s.at)
	}
	s.pieces = append(s.pieces, piece{text: text, isJSON: isJSON, source: s.at})
	return nil
}
