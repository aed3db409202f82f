package agents

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"
)

// Launch describes a launch line. An empty Agent is Claude Code, and an empty
// Shell is the user's own.
type Launch struct {
	Agent, Shell string
	Root         string
	Port         int
	Here         bool // start in the current folder, not in the vault
}

// Shells lists the syntaxes that a launch line can have.
func Shells() []string { return []string{"sh", "fish", "powershell", "cmd"} }

// shell is one syntax. The agent starts only if the folder was entered, and the
// variable lasts only as long as the agent, since it would mislead the next one.
type shell struct {
	quote func(string) string
	enter string // of the quoted folder
	run   string // of the variable, the port and the command
}

// LaunchLine gives the line that starts an agent connected to a vault.
func LaunchLine(l Launch) (string, error) {
	agent, err := Named(l.Agent)
	if err != nil {
		return "", err
	}
	syntax, err := shellNamed(cmp.Or(l.Shell, defaultShell()))
	if err != nil {
		return "", err
	}
	line := agent.Command
	if agent.PortVariable != "" {
		line = fmt.Sprintf(syntax.run, agent.PortVariable, l.Port, agent.Command)
	}
	if l.Here {
		return line, nil
	}
	// A terminal acts on a pasted control character before any quoting applies.
	if strings.ContainsFunc(l.Root, unicode.IsControl) {
		return "", errors.New("the vault's path holds a control character, which is unsafe to paste; rename the folder, or use --here")
	}
	return fmt.Sprintf(syntax.enter, syntax.quote(l.Root)) + line, nil
}

func shellNamed(name string) (shell, error) {
	switch strings.ToLower(name) {
	case "sh", "bash", "zsh":
		return shell{quoteSh, "cd %s && ", "%s=%d %s"}, nil
	case "fish":
		return shell{quoteFish, "cd %s && ", "%s=%d %s"}, nil
	case "powershell", "pwsh":
		// Windows PowerShell 5 has no &&.
		return shell{quotePowerShell, "Set-Location -LiteralPath %s -ErrorAction Stop; ",
			"$env:%[1]s=%[2]d; try { %[3]s } finally { $env:%[1]s=$null }"}, nil
	case "cmd":
		// Without the first variable, cmd would run a claude.bat that came with the vault.
		return shell{quoteCmd, `set "NoDefaultCurrentDirectoryInExePath=1" && cd /d %s && `,
			`set "%[1]s=%[2]d" && %[3]s & set "%[1]s="`}, nil
	}
	return shell{}, fmt.Errorf("there is no shell %q; choose one of %s", name, strings.Join(Shells(), ", "))
}

func defaultShell() string {
	login := strings.TrimSuffix(filepath.Base(os.Getenv("SHELL")), ".exe")
	if _, err := shellNamed(login); err == nil {
		return login
	}
	if runtime.GOOS == "windows" {
		return "powershell"
	}
	return "sh"
}

// quoteSh never uses double quotes, inside which an interactive shell expands !.
func quoteSh(text string) string {
	if isPlain(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func quoteFish(text string) string {
	if isPlain(text) {
		return text
	}
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text) + "'"
}

// quotePowerShell doubles typographic single quotes too, since they end a string.
func quotePowerShell(text string) string {
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(text) + "'"
}

// quoteCmd puts a pair of quotes, which cd drops, after each %. Nothing escapes
// a % in quotes, but this spoils the name of any variable that two enclose.
func quoteCmd(text string) string {
	return `"` + strings.NewReplacer(`%`, `%""`, `"`, `""`).Replace(text) + `"`
}

func isPlain(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-", r)
	})
}
