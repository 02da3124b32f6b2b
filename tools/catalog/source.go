package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// modules hold the API types. They are parsed, not imported, so that go.mod
// stays free of them and of all that they need.
var modules = []string{"k8s.io/api", "k8s.io/apiextensions-apiserver", "k8s.io/apimachinery", "k8s.io/kube-aggregator"}

// stablePackages are the patterns of the packages that declare stable kinds.
var stablePackages = []string{
	"k8s.io/api/*/v[0-9]",
	"k8s.io/apiextensions-apiserver/pkg/apis/*/v[0-9]",
	"k8s.io/kube-aggregator/pkg/apis/*/v[0-9]",
}

// source is the Go source of one release of the Kubernetes API.
type source struct {
	version  string
	dirs     map[string]string // By module.
	packages map[string]*apiPackage
}

// apiPackage is one version of one API group.
type apiPackage struct {
	path  string
	group string
	types map[string]*declaration
}

// declaration is one named Go type.
type declaration struct {
	pkg     *apiPackage
	name    string
	expr    ast.Expr
	doc     string
	markers markers
	imports map[string]string // Of its file: paths by local name.
}

func openSource() (*source, error) {
	version, err := goTool("list", "-m", "-f", "{{.Version}}", "k8s.io/apimachinery")
	if err != nil {
		return nil, err
	}
	s := &source{version: string(bytes.TrimSpace(version)), dirs: map[string]string{}, packages: map[string]*apiPackage{}}
	for _, module := range modules {
		answer, err := goTool("mod", "download", "-json", module+"@"+s.version)
		if err != nil {
			return nil, err
		}
		var download struct{ Dir string }
		if err := json.Unmarshal(answer, &download); err != nil {
			return nil, fmt.Errorf("locating %s: %w", module, err)
		}
		s.dirs[module] = download.Dir
	}
	return s, nil
}

func goTool(args ...string) ([]byte, error) {
	command := exec.CommandContext(context.Background(), "go", args...)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", strings.Join(args, " "), err, output)
	}
	return output, nil
}

// locate returns the module of an import path, and the path's directory.
func (s *source) locate(importPath string) (module, dir string, err error) {
	for module, root := range s.dirs {
		if below, ok := strings.CutPrefix(importPath, module+"/"); ok {
			return module, filepath.Join(root, below), nil
		}
	}
	return "", "", fmt.Errorf("package %s is in none of %v", importPath, modules)
}

// stable returns every package of a stable API version.
func (s *source) stable() ([]*apiPackage, error) {
	var found []*apiPackage
	for _, pattern := range stablePackages {
		module, dirPattern, err := s.locate(pattern)
		if err != nil {
			return nil, err
		}
		dirs, err := filepath.Glob(dirPattern)
		if err != nil {
			return nil, err
		}
		for _, dir := range dirs {
			pkg, err := s.load(module + filepath.ToSlash(strings.TrimPrefix(dir, s.dirs[module])))
			if err != nil {
				return nil, err
			}
			found = append(found, pkg)
		}
	}
	return found, nil
}

func (s *source) load(importPath string) (*apiPackage, error) {
	if pkg, ok := s.packages[importPath]; ok {
		return pkg, nil
	}
	_, dir, err := s.locate(importPath)
	if err != nil {
		return nil, err
	}
	names, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	pkg := &apiPackage{path: importPath, types: map[string]*declaration{}}
	for _, name := range names {
		if strings.Contains(filepath.Base(name), "generated") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		pkg.add(file)
	}
	s.packages[importPath] = pkg
	return pkg, nil
}

func (p *apiPackage) add(file *ast.File) {
	imports := importsOf(file)
	previous := file.Name.End()
	for _, decl := range file.Decls {
		if general, ok := decl.(*ast.GenDecl); ok {
			for _, spec := range general.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					p.types[spec.Name.Name] = &declaration{
						pkg: p, name: spec.Name.Name, expr: spec.Type, doc: general.Doc.Text(), imports: imports,
						markers: markersIn(commentsBetween(file, previous, decl.Pos())),
					}
				case *ast.ValueSpec:
					p.noteGroup(spec)
				}
			}
		}
		previous = decl.End()
	}
}

func (p *apiPackage) noteGroup(spec *ast.ValueSpec) {
	if spec.Names[0].Name != "GroupName" {
		return
	}
	if literal, ok := spec.Values[0].(*ast.BasicLit); ok {
		p.group = strings.Trim(literal.Value, `"`)
	}
}

// apiVersion is the package's name in an object, such as "apps/v1".
func (p *apiPackage) apiVersion() string { return path.Join(p.group, path.Base(p.path)) }

// folder is the group's short name, such as "rbac".
func (p *apiPackage) folder() string { return path.Base(path.Dir(p.path)) }

func importsOf(file *ast.File) map[string]string {
	imports := map[string]string{}
	for _, spec := range file.Imports {
		importPath := strings.Trim(spec.Path.Value, `"`)
		name := path.Base(importPath)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		imports[name] = importPath
	}
	return imports
}

// commentsBetween finds a type's markers, which stand apart from its doc comment.
func commentsBetween(file *ast.File, from, to token.Pos) string {
	var text strings.Builder
	for _, group := range file.Comments {
		if from < group.Pos() && group.End() < to {
			text.WriteString(group.Text())
		}
	}
	return text.String()
}

// markers are the comment lines such as "+listMapKey=name", without the plus.
type markers []string

func markersIn(comment string) markers {
	var found markers
	for line := range strings.Lines(comment) {
		if marker, ok := strings.CutPrefix(strings.TrimSpace(line), "+"); ok {
			found = append(found, marker)
		}
	}
	return found
}

func (m markers) has(marker string) bool { return slices.Contains(m, marker) }

func (m markers) values(key string) []string {
	var values []string
	for _, marker := range m {
		if value, ok := strings.CutPrefix(marker, key+"="); ok {
			values = append(values, value)
		}
	}
	return values
}
