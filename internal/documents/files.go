package documents

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func (r *reader) addPath(path string) error {
	if path == "" {
		return Source{File: `""`}.errorf("a path cannot be empty")
	}
	w := walk{reader: r, root: path, folders: map[string]bool{}}
	if isKustomization(path) {
		if _, err := os.Stat(path); err != nil {
			return fileError(path, err)
		}
		path = filepath.Dir(path)
	}
	return w.visit(path)
}

// walk finds the files under one path. It follows symbolic links, since to
// pass over one would look as if its objects had been removed.
type walk struct {
	*reader
	root    string
	folders map[string]bool
}

func (w walk) visit(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return fileError(path, err)
	}
	if !info.IsDir() && path != w.root && !isManifest(path) {
		return nil
	}
	realPath, err := filepath.Abs(path)
	if err == nil {
		realPath, err = filepath.EvalSymlinks(realPath)
	}
	switch {
	case err != nil:
		return fileError(path, err)
	case info.IsDir():
		return w.visitFolder(path, realPath)
	}
	return w.once(path, realPath, &input{}, func() ([]byte, error) { return w.readFile(path) })
}

func (w walk) visitFolder(path, realPath string) error {
	if w.folders[realPath] {
		return nil
	}
	w.folders[realPath] = true
	entries, err := os.ReadDir(path)
	if err != nil {
		return fileError(path, err)
	}
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return isKustomization(entry.Name()) }) {
		return w.once(path, realPath, &input{built: true}, func() ([]byte, error) { return w.build(path, realPath) })
	}
	for _, entry := range entries {
		// Hidden entries belong to tools: .git, .terraform, an editor's lock.
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if err := w.visit(filepath.Join(path, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

// once adds a file, unless another path has led to it already.
func (w walk) once(path, realPath string, file *input, read func() ([]byte, error)) error {
	if w.files[realPath] == nil {
		content, err := read()
		if err != nil {
			return err
		}
		if err := w.add(path, content, file); err != nil {
			return err
		}
		w.files[realPath] = file
	}
	w.reached[w.root] = append(w.reached[w.root], w.files[realPath])
	return nil
}

func isManifest(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
}

func (r *reader) readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	if !info.Mode().IsRegular() {
		return nil, Source{File: path}.errorf("it is not a regular file")
	}
	if err := r.spend(path, info.Size()); err != nil {
		return nil, err
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	return content, nil
}

func fileError(path string, err error) error {
	if strings.Contains(path, "\n") {
		return Source{File: "a path"}.errorf("it has several lines, like the contents of a file. Give the file's name")
	}
	if strings.Contains(path, "://") {
		return Source{File: path}.errorf("URLs are not fetched. Download the file, and give its path")
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return &Error{Source: Source{File: path}, Problem: err.Error(), Absent: errors.Is(err, fs.ErrNotExist)}
}
