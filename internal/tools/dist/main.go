// Dist fills dist/ with the release archives, the packaged extension for VS Code, and their checksums. Run it from the
// root of the repository. The same source and Go release give the same bytes.
//
//	go run ./internal/tools/dist bin/bicepx.vsix
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing/fstest"
	"time"

	"github.com/bicepx/bicepx/internal/host/atomicfile"
	"github.com/bicepx/bicepx/internal/version"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("name the extension's package, which make vsix builds")
	}
	if err := release(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func release(vsix string) error {
	extension, err := os.ReadFile(vsix)
	if err != nil {
		return err
	}
	common, err := commonFiles()
	if err != nil {
		return err
	}
	assets := map[string][]byte{"bicepx_" + version.Bicepx + ".vsix": extension}
	for _, system := range []string{"darwin", "linux", "windows"} {
		for _, arch := range []string{"amd64", "arm64"} {
			env := []string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + arch}
			program, err := compile(env)
			if err != nil {
				return fmt.Errorf("%s/%s: %w", system, arch, err)
			}
			linked, err := licences(env, "./cmd/bicepx")
			if err != nil {
				return err
			}
			files := maps.Clone(common)
			files["THIRD-PARTY-LICENSES"] = file(linked, 0o644)
			name, archive, err := pack(system, arch, program, files)
			if err != nil {
				return err
			}
			assets[name] = archive
			fmt.Println(name)
		}
	}
	return write("dist", assets)
}

// write puts the assets in a folder, with their checksums as sha256sum prints them.
func write(folder string, assets map[string][]byte) error {
	var checksums bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(assets)) {
		if err := atomicfile.WriteFile(filepath.Join(folder, name), assets[name]); err != nil {
			return err
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(assets[name]), name)
	}
	return atomicfile.WriteFile(filepath.Join(folder, "checksums.txt"), checksums.Bytes())
}

func file(data []byte, mode fs.FileMode) *fstest.MapFile {
	return &fstest.MapFile{Data: data, Mode: mode, ModTime: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
}

// commonFiles returns what every archive holds beside the program.
func commonFiles() (fstest.MapFS, error) {
	files := fstest.MapFS{"docs": file(nil, fs.ModeDir|0o755), "completions": file(nil, fs.ModeDir|0o755)}
	paths := []string{"README.md", "CHANGELOG.md", "LICENSE"}
	for _, pattern := range []string{"NOTICE*", "docs/*.md", "docs/*.png"} {
		matches, _ := fs.Glob(os.DirFS("."), pattern) // it fails only for a malformed pattern
		paths = append(paths, matches...)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files[path] = file(data, 0o644)
	}
	for shell, name := range map[string]string{"bash": "bicepx.bash", "zsh": "_bicepx", "fish": "bicepx.fish", "powershell": "bicepx.ps1"} {
		script, err := goCommand(nil, "run", "./cmd/bicepx", "completion", shell)
		if err != nil {
			return nil, err
		}
		files["completions/"+name] = file(script, 0o644)
	}
	return files, nil
}

func goCommand(env []string, args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	return cmd.Output()
}

func compile(env []string) (*fstest.MapFile, error) {
	folder, err := os.MkdirTemp("", "bicepx-dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "bicepx")
	if _, err := goCommand(env, "build", "-trimpath", "-ldflags=-s -w", "-o", path, "./cmd/bicepx"); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	return file(data, 0o755), err
}

func pack(system, arch string, program *fstest.MapFile, files fstest.MapFS) (name string, archive []byte, err error) {
	name = fmt.Sprintf("bicepx_%s_%s_%s", version.Bicepx, system, arch)
	var out bytes.Buffer
	if system == "windows" {
		files["bicepx.exe"] = program
		writer := zip.NewWriter(&out)
		err = errors.Join(writer.AddFS(files), writer.Close())
		return name + ".zip", out.Bytes(), err
	}
	files["bicepx"] = program
	compressor := gzip.NewWriter(&out)
	writer := tar.NewWriter(compressor)
	err = errors.Join(writer.AddFS(files), writer.Close(), compressor.Close())
	return name + ".tar.gz", out.Bytes(), err
}
