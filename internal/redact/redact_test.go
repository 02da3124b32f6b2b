package redact

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func masked(text string, secrets ...string) string {
	var r registry
	r.add(secrets)
	return r.mask(text)
}

func TestText(t *testing.T) {
	for name, test := range map[string]struct {
		secrets    []string
		text, want string
	}{
		"no secrets":           {nil, "plain", "plain"},
		"blank values":         {[]string{"", " \n"}, `a "" b` + " \n", `a "" b` + " \n"},
		"every occurrence":     {[]string{"swordfish"}, "xswordfishx swordfish", "x#x #"},
		"one within another":   {[]string{"swordfish", "swordfish-123"}, "swordfish-123!", "#!"},
		"overlapping":          {[]string{"abcdefgh", "efghijkl"}, "<abcdefghijkl>", "<#>"},
		"a trailing newline":   {[]string{"swordfish\n"}, "is swordfish.", "is #."},
		"one line of a key":    {[]string{"BEGIN\nMIIEvQIBADANBgkqhkiG9w0B\nEND"}, "BEGIN at MIIEvQIBADANBgkqhkiG9w0B", "BEGIN at #"},
		"short, as a word":     {[]string{"admin"}, `administer admin, sysadmin \nadmin`, `administer #, sysadmin \n#`},
		"tiny, between quotes": {[]string{"42", "1"}, `42 is "42" or NDI=, not "1"`, `42 is # or #, not "1"`},
	} {
		if got := strings.ReplaceAll(masked(test.text, test.secrets...), Mask, "#"); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestNoSpellingSurvives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := "Zq9" + rapid.StringN(2, 40, -1).Draw(t, "secret") + "Xk7"
		inJSON, _ := json.Marshal(secret)
		for _, spelling := range []string{
			secret, string(inJSON), fmt.Sprintf("%q", secret), fmt.Sprintf("%q", inJSON),
			base64.StdEncoding.EncodeToString([]byte(secret)), fmt.Sprintf("%d", []byte(secret)), fmt.Sprintf("%#v", []byte(secret)),
		} {
			got := masked("<"+spelling+">", secret)
			if rest := strings.Trim(strings.ReplaceAll(got, "[]byte", ""), `<>"\`); rest != Mask {
				t.Fatalf("%s became %s", spelling, got)
			}
		}
	})
}

func TestSecretInsideLongerBase64(t *testing.T) {
	for _, user := range []string{"a:", "ab:", "abc:"} {
		text := base64.StdEncoding.EncodeToString([]byte(user + "correct horse battery staple"))
		if got := masked(text, "correct horse battery staple"); len(got) > len(Mask)+12 {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestSecretsAddedLaterCount(t *testing.T) {
	Text("warm up")
	Add("added-later")
	if got := Text("added-later"); got != Mask {
		t.Errorf("got %q", got)
	}
}

func TestLogLevels(t *testing.T) {
	for setting, want := range map[string]int{"": 0, "off": 0, "ERROR": 1, "warn": 2, "INFO": 3, "DEBUG": 4, "TRACE": 4, "JSON": 4, "1": 4} {
		var out bytes.Buffer
		for _, level := range []slog.Level{slog.LevelDebug - 2, slog.LevelDebug, slog.LevelInfo, slog.LevelWarn, slog.LevelError} {
			newLogger(&out, setting).Log(t.Context(), level, "line")
		}
		if got := strings.Count(out.String(), "\n"); got != want {
			t.Errorf("TF_LOG=%s: got %d lines, want %d", setting, got, want)
		}
	}
}

func TestLogLine(t *testing.T) {
	const secret = "log\"canary"
	Add(secret)
	var out bytes.Buffer
	newLogger(&out, "TRACE").With("a", []byte(secret)).Warn("saw "+secret, "code", 404, slog.Group("g", "err", errors.New(secret)))

	var line map[string]any
	if err := json.Unmarshal(out.Bytes(), &line); err != nil {
		t.Fatal(err)
	}
	if _, err := time.Parse("2006-01-02T15:04:05.000000Z07:00", fmt.Sprint(line["@timestamp"])); err != nil {
		t.Error(err)
	}
	delete(line, "@timestamp")
	if got, want := fmt.Sprint(line), "map[@level:warn @message:saw (sensitive) a:(sensitive) code:404 g:map[err:(sensitive)]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestPublicPhrasesAreSpared(t *testing.T) {
	var r registry
	r.add([]string{"postgres", "false", "postgres did"})
	r.spare("StatefulSet db/postgres")
	for text, want := range map[string]string{
		`StatefulSet db/postgres: password "postgres"; set wait = false`: `StatefulSet db/postgres: password "(sensitive)"; set wait = false`,
		"StatefulSet db/postgres did":                                    "StatefulSet db/(sensitive)",
	} {
		if got := r.mask(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
