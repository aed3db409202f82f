package privacy

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"vaultlink/sidecar/settings"
)

const (
	maxRuleFile = 4 << 20
	everything  = "**"
)

// A source is one of Claude Code's settings files.
type source struct {
	path        string
	projects    []string // where its relative patterns start
	slashFolder string   // where /x starts, if not there too
}

func sources(s settings.Settings, projects []string) (found []source) {
	home, _ := os.UserHomeDir()
	folders := []string{filepath.Join(home, ".claude"), os.Getenv("CLAUDE_CONFIG_DIR")}
	// A tray lacks the shell's variables, and learns of their folder by this setting.
	if filepath.Base(s.LockFolder) == "ide" {
		folders = append(folders, filepath.Dir(s.LockFolder))
	}
	for _, folder := range folders {
		if folder != "" {
			found = append(found, source{filepath.Join(folder, "settings.json"), projects, folder})
		}
	}
	for _, path := range managedFiles(managedFolder()) {
		found = append(found, source{path: path, projects: projects})
	}
	for _, project := range projects {
		for _, name := range []string{"settings.json", "settings.local.json"} {
			found = append(found, source{path: filepath.Join(project, ".claude", name), projects: []string{project}})
		}
	}
	return found
}

func managedFolder() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/ClaudeCode"
	case "windows":
		return `C:\Program Files\ClaudeCode`
	}
	return "/etc/claude-code"
}

func managedFiles(folder string) []string {
	parts, _ := filepath.Glob(filepath.Join(folder, "managed-settings.d", "*.json"))
	return append(parts, filepath.Join(folder, "managed-settings.json"))
}

// A ruleFile is what one settings file denies.
type ruleFile struct {
	path       string
	text       string
	unreadable bool
	deny       []string // the patterns inside Read(...)
	problem    error
	unknown    bool // it has a problem, and never parsed
}

// readRuleFile keeps a copy of the rules that last parsed, outside the vault,
// so that a damaged file does not lose them in any process.
func readRuleFile(path string) ruleFile {
	text, err := ReadRegular(path, maxRuleFile)
	if missing(err) {
		return ruleFile{path: path}
	}
	file := ruleFile{path: path, text: text, unreadable: err != nil, problem: err}
	if err == nil {
		file.deny, file.problem = parseDenyRules(text)
	}
	copyPath := settings.Dir("rules", settings.VaultID(path)+".json")
	kept, _ := settings.ReadFile(copyPath)
	if file.problem == nil {
		current, _ := json.Marshal(file.deny)
		if !bytes.Equal(current, kept) && settings.WriteFile(copyPath, current) != nil {
			_ = os.Remove(copyPath) // an outdated copy could deny too little
		}
		return file
	}
	file.unknown = json.Unmarshal(kept, &file.deny) != nil
	switch {
	case err == nil && strings.TrimSpace(text) == "" && len(file.deny) == 0:
		file.problem, file.unknown = nil, false // an empty file that never had rules
	case file.unknown:
		file.deny = []string{everything}
	default:
		file.deny = append(file.deny, salvage(text)...)
	}
	return file
}

func (f ruleFile) changed() bool {
	text, err := ReadRegular(f.path, maxRuleFile)
	return text != f.text || f.unreadable != (err != nil && !missing(err))
}

func parseDenyRules(text string) (patterns []string, err error) {
	// Maps, because a struct would let a key "Deny" replace "deny".
	var file, permissions map[string]json.RawMessage
	var rules []string
	if json.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &file) != nil || file == nil {
		return nil, errors.New("it is not a valid JSON object")
	}
	if raw := file["permissions"]; raw != nil && json.Unmarshal(raw, &permissions) != nil {
		return nil, errors.New("permissions is not an object")
	}
	if raw := permissions["deny"]; raw != nil && json.Unmarshal(raw, &rules) != nil {
		return nil, errors.New("permissions.deny is not a list of strings")
	}
	for _, rule := range rules {
		if pattern, ok := readPattern(rule); ok {
			patterns = append(patterns, pattern)
		}
	}
	return patterns, nil
}

// readPattern gives the pattern of a rule, if it is a rule for Read.
func readPattern(rule string) (string, bool) {
	tool, pattern, _ := strings.Cut(rule, "(")
	pattern = strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(pattern), ")"))
	if pattern == "" {
		pattern = everything
	}
	return pattern, slices.Contains([]string{"Read", "*"}, strings.TrimSpace(tool))
}

// salvage finds the deny rules in a damaged file, since the edit that broke it
// was often meant to add one.
func salvage(text string) (patterns []string) {
	lists := regexp.MustCompile(`(?s)"deny"(.*?)(?:"allow"|"ask"|$)`)
	rules := regexp.MustCompile(`"Read(?:\((?:[^"\\\n]|\\.)*|")`)
	for _, list := range lists.FindAllString(text, -1) {
		for _, quoted := range rules.FindAllString(list, -1) {
			var rule string
			_ = json.Unmarshal([]byte(strings.TrimSuffix(quoted, `"`)+`"`), &rule)
			if pattern, ok := readPattern(rule); ok && !strings.HasPrefix(pattern, "!") {
				patterns = append(patterns, pattern)
			}
		}
	}
	return patterns
}
