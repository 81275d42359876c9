package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// licences returns the licences and notices of each module that is linked into a program, as one text. Go's own is that
// of the golang.org/x modules.
func licences(env []string, program string) ([]byte, error) {
	listed, err := goCommand(env, "list", "-deps", "-f",
		`{{with .Module}}{{if not .Main}}{{.Path}}={{.Dir}}{{end}}{{end}}`, program)
	if err != nil {
		return nil, err
	}
	var text []byte
	isLicence := regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)`).MatchString
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(listed)))) {
		module, folder, _ := strings.Cut(strings.TrimSpace(line), "=")
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return entry.IsDir() || !isLicence(entry.Name()) })
		if len(entries) == 0 {
			return nil, fmt.Errorf("%s has no licence in %s", module, folder)
		}
		for _, entry := range entries {
			data, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			text = fmt.Appendf(text, "==== %s: %s\n\n%s\n", module, entry.Name(), data)
		}
	}
	return text, nil
}
