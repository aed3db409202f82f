// Command savings measures what a selection's context saves an agent on a vault:
// the calls and characters that Read and grep need for the same linked content.
//
//	go run ./cmd/savings VAULT...
package main

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/vault"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: savings VAULT...")
	}
	fmt.Println("| Vault | Selections | Calls by hand | Characters by hand | Characters of context | Selections where it is shorter |")
	fmt.Println("|---|--:|--:|--:|--:|--:|")
	for _, folder := range os.Args[1:] {
		costs, err := measureFolder(folder)
		if err != nil {
			log.Fatal(err)
		}
		if len(costs) == 0 {
			log.Fatalf("no paragraph in %s links to another note", folder)
		}
		fmt.Println(row(filepath.Base(folder), costs))
	}
}

func measureFolder(folder string) ([]cost, error) {
	root, err := filepath.Abs(folder)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return nil, err
	}
	v := vault.Open(vault.Config{Root: root, Settings: settings.Defaults().Vault(root), Log: slog.Default(), OnChange: func() {}})
	defer v.Close()
	view, err := v.Disk(context.Background(), vault.Recent)
	if err != nil {
		return nil, err
	}
	return measure(view), nil
}

// row gives each cost as its median, and its mean in brackets.
func row(name string, costs []cost) string {
	var calls, byHand, ours []int
	shorter := 0
	for _, c := range costs {
		calls, byHand, ours = append(calls, c.calls), append(byHand, c.byHand), append(ours, c.context)
		if c.context < c.byHand {
			shorter++
		}
	}
	return fmt.Sprintf("| %s | %d | %d (%.1f) | %d (%.0f) | %d (%.0f) | %d%% |", name, len(costs),
		median(calls), mean(calls), median(byHand), mean(byHand), median(ours), mean(ours), 100*shorter/len(costs))
}

func median(values []int) int { return slices.Sorted(slices.Values(values))[len(values)/2] }

func mean(values []int) float64 {
	sum := 0
	for _, value := range values {
		sum += value
	}
	return float64(sum) / float64(len(values))
}
