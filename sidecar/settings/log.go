package settings

import (
	"io"
	"os"

	"gopkg.in/natefinch/lumberjack.v2"
)

// LogDir holds the logs.
func LogDir() string { return Dir("logs") }

// OpenLog gives the rotating log of that name, for its only writer. A log that
// cannot be written never stops the work. Lumberjack makes the files owner-only,
// and unlike its forks adds no compressor's set-up to the start of every hook.
func OpenLog(name string) io.WriteCloser {
	_ = os.MkdirAll(LogDir(), 0o700) // lumberjack would let others list it
	return &lumberjack.Logger{Filename: Dir("logs", name+".log"), MaxSize: 1, MaxBackups: 2}
}
