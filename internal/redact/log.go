package redact

import (
	"cmp"
	"io"
	"log/slog"
	"os"
	"strings"
	"sync"
)

// stderr is taken before the plugin server replaces os.Stderr: Terraform reads
// log levels only from the original stream.
var stderr = os.Stderr

var logger = sync.OnceValue(func() *slog.Logger {
	return newLogger(stderr, cmp.Or(os.Getenv("TF_LOG_PROVIDER"), os.Getenv("TF_LOG")))
})

// Log returns the logger that writes to Terraform's provider log, through Text.
// It discards everything unless TF_LOG_PROVIDER or TF_LOG asks for a log.
func Log() *slog.Logger { return logger() }

func newLogger(out io.Writer, setting string) *slog.Logger {
	var level slog.Level
	if setting == "" || strings.EqualFold(setting, "off") {
		return slog.New(slog.DiscardHandler)
	}
	if level.UnmarshalText([]byte(setting)) != nil {
		level = slog.LevelDebug // Terraform reads any other word as TRACE.
	}
	return slog.New(slog.NewJSONHandler(out, &slog.HandlerOptions{Level: level, ReplaceAttr: pluginAttr}))
}

// pluginAttr masks an attribute, and gives the built-in ones the names and
// forms that Terraform's plugin client parses.
func pluginAttr(_ []string, attr slog.Attr) slog.Attr {
	level, isLevel := attr.Value.Any().(slog.Level)
	switch kind := attr.Value.Kind(); {
	case attr.Key == slog.LevelKey && isLevel:
		return slog.String("@level", levelName(level))
	case attr.Key == slog.TimeKey && kind == slog.KindTime:
		return slog.String("@timestamp", attr.Value.Time().Format("2006-01-02T15:04:05.000000Z07:00"))
	case attr.Key == slog.MessageKey:
		attr.Key = "@message"
	case kind == slog.KindInt64 || kind == slog.KindBool:
		return attr
	}
	return slog.String(attr.Key, Text(attr.Value.String()))
}

func levelName(level slog.Level) string {
	switch {
	case level >= slog.LevelError:
		return "error"
	case level >= slog.LevelWarn:
		return "warn"
	case level >= slog.LevelInfo:
		return "info"
	}
	return "debug"
}
