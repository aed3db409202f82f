package hooks

import (
	"os"
	"path/filepath"
	"strings"
)

// maxSaved is the size in bytes of the largest saved output that is screened in
// place. A larger one is screened as the model reads it.
const maxSaved = 2 << 20

// A field is one text of a tool's response, and the way to replace it.
type field struct {
	text string
	set  func(string)
}

// printed gives the parts of a tool's response that could quote any file.
func (c *call) printed() []field {
	response := c.ToolResponse
	switch c.Tool {
	case "Bash", "PowerShell":
		return []field{textField(response, "stdout"), textField(response, "stderr"), savedField(response)}
	case "Grep", "Glob":
		return []field{textField(response, "content"), listField(response, "filenames")}
	case "Read":
		if file, ok := response["file"].(map[string]any); ok && holdsOutput(c.File()) {
			return []field{textField(file, "content")}
		}
	}
	return nil
}

// holdsOutput says whether a path is where the CLI keeps the output of a long or
// a background command. No other Read is screened, as the model may write it back.
func holdsOutput(path string) bool {
	folder := filepath.Base(filepath.Dir(path))
	return folder == "tool-results" || folder == "tasks" && filepath.Ext(path) == ".output"
}

func textField(object map[string]any, key string) field {
	text, _ := object[key].(string)
	return field{text, func(text string) { object[key] = text }}
}

func listField(object map[string]any, key string) field {
	items, _ := object[key].([]any)
	var lines []string
	for _, item := range items {
		line, _ := item.(string)
		lines = append(lines, line)
	}
	return field{strings.Join(lines, "\n"), func(text string) { object[key] = strings.Split(text, "\n") }}
}

// savedField is the file to which the CLI saves long output.
func savedField(response map[string]any) field {
	path, _ := response["persistedOutputPath"].(string)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxSaved {
		return field{}
	}
	data, _ := os.ReadFile(path)
	return field{string(data), func(text string) {
		_ = os.WriteFile(path, []byte(text), 0o600) // a Read of it is screened too
	}}
}
