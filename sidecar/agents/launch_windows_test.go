package agents

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"vaultlink/sidecar/sidecartest"
)

func TestLaunchLineInCmd(t *testing.T) {
	home := sidecartest.Home(t)
	sidecartest.Write(t, home, "bin/claude.bat", "@echo %CLAUDE_CODE_SSE_PORT%>claude.txt\r\n")
	sidecartest.Write(t, home, "bin/opencode.bat", "@echo [%CLAUDE_CODE_SSE_PORT%]>opencode.txt\r\n")
	t.Setenv("PATH", filepath.Join(home, "bin")+";"+os.Getenv("PATH"))
	for _, name := range []string{"it's $(x) & 100% y", "%OS% ^ !OS! (a) ;b", "plain"} {
		root := filepath.Join(home, name)
		sidecartest.Write(t, root, "A.md", "")
		line, err := LaunchLine(Launch{Shell: "cmd", Root: root, Port: 21000})
		if err != nil {
			t.Fatal(err)
		}
		// On stdin, cmd reads a line as typed; a batch file has other rules for %.
		cmd := exec.Command("cmd", "/d")
		cmd.Dir, cmd.Stdin = home, strings.NewReader(line+" & opencode\r\n")
		output, _ := cmd.CombinedOutput() // the files tell what ran
		for file, want := range map[string]string{"claude.txt": "21000", "opencode.txt": "[]"} {
			if got, err := os.ReadFile(filepath.Join(root, file)); strings.TrimSpace(string(got)) != want {
				t.Errorf("%s: %s holds %q, %v; cmd printed:\n%s", name, file, got, err, output)
			}
		}
	}
}
