// Package workload is a small, ordinary Bicep project to measure on. Microsoft's compiler builds it too.
package workload

import (
	"embed"
	"os"
	"path/filepath"
	"strconv"
)

//go:embed *.bicep
var files embed.FS

// Write puts copies of the project in numbered folders, and returns the main.bicep of each. Beside it lies a
// small.bicep that stands alone.
func Write(root string, copies int) ([]string, error) {
	entries := make([]string, copies)
	for i := range entries {
		folder := filepath.Join(root, strconv.Itoa(i))
		if err := os.CopyFS(folder, files); err != nil {
			return nil, err
		}
		entries[i] = filepath.Join(folder, "main.bicep")
	}
	return entries, nil
}
