//go:build e2e

// Package e2e tests the built binary with real agent CLIs, a mock model and no
// network. The files named rig_* hold what the tests share.
package e2e

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

const (
	// binaryVariable names a binary to test in place of a fresh build.
	binaryVariable   = "VAULTLINK_E2E_BINARY"
	isolatedVariable = "VAULTLINK_E2E_ISOLATED"
)

// binary is the absolute path of the vaultlink under test.
var binary = os.Getenv(binaryVariable)

func TestMain(m *testing.M) {
	var err error
	if os.Getenv(isolatedVariable) == "" {
		err = runIsolated()
	} else if err = checkIsolation(); err == nil {
		m.Run()
		return
	}
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(failure.ExitCode())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "e2e:", err)
		os.Exit(1)
	}
}

// runIsolated runs the tests again in new network and PID namespaces, where
// there is only loopback and no child outlives them.
func runIsolated() error {
	if binary == "" {
		folder, err := os.MkdirTemp("", "vaultlink-e2e")
		if err != nil {
			return err
		}
		defer os.RemoveAll(folder)
		binary = filepath.Join(folder, "vaultlink")
		if err := passThrough(exec.Command("go", "build", "-o", binary, "../vaultlink"), "CGO_ENABLED=0"); err != nil {
			return err
		}
	}
	args := []string{"--net", "--pid", "--fork", "--kill-child", "--mount-proc"}
	if os.Geteuid() != 0 {
		args = append(args, "--map-root-user")
	}
	// The shell stays as process 1, to reap orphans.
	args = append(args, "sh", "-c", `PATH=$PATH:/usr/sbin ip link set lo up && "$@"; exit $?`, "sh")
	return passThrough(exec.Command("unshare", append(args, os.Args...)...), isolatedVariable+"=1", binaryVariable+"="+binary)
}

func passThrough(cmd *exec.Cmd, env ...string) error {
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), env...), os.Stdout, os.Stderr
	return cmd.Run()
}

func checkIsolation() error {
	if !filepath.IsAbs(binary) {
		return fmt.Errorf("%s must be an absolute path", binaryVariable)
	}
	interfaces, err := net.Interfaces()
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("the network interface %s is up; unset %s", i.Name, isolatedVariable)
		}
	}
	return err
}

// need gives the path of a program that a test cannot do without.
func need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		t.Fatalf("this test needs %s; docs/testing.md lists what to install", program)
	}
	return path
}

// pinnedAgents gives the pinned copy of each agent CLI, by its command.
func pinnedAgents() map[string]string {
	modules, _ := filepath.Abs("agents/node_modules")
	platform := "linux-" + map[string]string{"amd64": "x64", "arm64": "arm64"}[runtime.GOARCH]
	return map[string]string{
		"claude":   filepath.Join(modules, "@anthropic-ai", "claude-code-"+platform, "claude"),
		"opencode": filepath.Join(modules, "opencode-"+platform, "bin", "opencode"),
	}
}

// needAgent gives the pinned copy of an agent CLI, never one from PATH.
func needAgent(t testing.TB, command string) string {
	t.Helper()
	path := pinnedAgents()[command]
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("this test needs %s; run `npm ci --ignore-scripts` in cmd/e2e/agents", command)
	}
	return path
}
