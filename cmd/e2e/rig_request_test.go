//go:build e2e

package e2e

import (
	"encoding/json"
	"strings"
)

// A request is what the model is given.
type request struct {
	raw      string // the whole body, for proving that something is nowhere in it
	Model    string
	Stream   bool
	System   content
	Messages []struct {
		Role    string
		Content content
	}
	Tools []struct {
		Name, Description string
		DeferLoading      bool `json:"defer_loading"`
	}
}

// content is the text of a string, or of a list of blocks and tool results.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		_ = json.Unmarshal(data, (*string)(c)) // anything else has no text
		return nil
	}
	var blocks []struct{ Text, Content content }
	err := json.Unmarshal(data, &blocks)
	for _, block := range blocks {
		*c += block.Text + block.Content + "\n"
	}
	return err
}

// history gives all that the model has been told in messages.
func (r request) history() string { return strings.Join(r.told(), "") }

// news gives what the model has been told since it last spoke.
func (r request) news() string {
	told := r.told()
	return told[len(told)-1]
}

// told gives the text between the model's own messages.
func (r request) told() []string {
	told := []string{""}
	for _, message := range r.Messages {
		if message.Role == "assistant" {
			told = append(told, "")
		} else {
			told[len(told)-1] += string(message.Content) + "\n"
		}
	}
	return told
}
