//go:build unix

package autostart

import (
	"os"

	"vaultlink/installer/receipt"
)

// Sources lists the files to watch for a change to Enabled.
func Sources() []string {
	if file, err := entryFile(); err == nil {
		return []string{file}
	}
	return nil
}

func readEntry() string {
	file, _ := entryFile() // with no home there is no entry
	data, _ := os.ReadFile(file)
	return string(data)
}

func writeEntry(program string) error {
	file, err := entryFile()
	if err != nil {
		return err
	}
	return receipt.WriteFile(file, []byte(entry(program)))
}

func removeEntry() error {
	file, err := entryFile()
	if err != nil {
		return err
	}
	return receipt.RemoveFile(file)
}
