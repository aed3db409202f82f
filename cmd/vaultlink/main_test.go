package main

import (
	"strings"
	"testing"
)

func runCommand(t *testing.T, name string, args ...string) (string, error) {
	var out strings.Builder
	cmd := rootCommand()
	cmd.SetOut(&out)
	cmd.SetArgs(append([]string{name}, args...))
	err := cmd.ExecuteContext(t.Context())
	return out.String(), err
}
