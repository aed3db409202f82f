package settings

import (
	"io"
	"os"

	"github.com/DeRuina/timberjack"
)

// LogDir holds the logs.
func LogDir() string { return Dir("logs") }

// OpenLog gives the rotating log of that name, for its only writer. A log that
// cannot be written never stops the work.
func OpenLog(name string) io.WriteCloser {
	_ = os.MkdirAll(LogDir(), 0o700) // timberjack would let others list it
	return &timberjack.Logger{Filename: Dir("logs", name+".log"), MaxSize: 1, MaxBackups: 2, FileMode: 0o600}
}
