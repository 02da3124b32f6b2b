package documents

import (
	"cmp"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/redact"
)

func isKustomization(path string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path))
}

// kustomizing guards the OpenAPI schema, which kustomize keeps in a global.
var kustomizing sync.Mutex

// build returns what `kustomize build` prints for a folder. The default
// options turn off plugins and Helm, and keep each kustomization to its folder.
func (r *reader) build(name, folder string) ([]byte, error) {
	kustomizing.Lock()
	defer kustomizing.Unlock()
	files := &screenedFiles{FileSystem: filesys.MakeFsOnDisk(), reader: r}
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(files, folder)
	if files.ownSchema {
		openapi.ResetOpenAPI()
	}
	var output []byte
	if err == nil {
		output, err = built.AsYaml()
	}
	switch {
	case files.refusal != nil:
		return nil, files.refusal
	case err != nil:
		return nil, files.explain(name, err)
	}
	return output, nil
}

// screenedFiles looks at each file before kustomize does, because kustomize
// has no limits, cannot be told not to fetch, and quotes input in its errors.
type screenedFiles struct {
	filesys.FileSystem
	reader *reader

	// refusal is kept here since kustomize takes a failed read as a hint to try something else.
	refusal    error
	unreadable []*Error // Not fatal: a generator's input need not be YAML.
	private    []string
	ownSchema  bool
}

func (s *screenedFiles) ReadFile(path string) ([]byte, error) {
	if s.refusal != nil {
		return nil, s.refusal
	}
	content, err := s.reader.readFile(path)
	if err == nil {
		if !isManifest(path) && !isKustomization(path) {
			s.private = slices.AppendSeq(s.private, strings.Lines(string(content)))
		}
		err = s.screen(path, content, isKustomization(path))
	}
	problem, _ := errors.AsType[*Error](err)
	switch {
	case problem == nil:
	case s.refusal == nil && !problem.overLimit && content != nil && !isKustomization(path):
		s.unreadable = append(s.unreadable, problem)
		return content, nil
	case problem.overLimit || content != nil:
		s.refusal = err
	}
	return content, err
}

func (s *screenedFiles) screen(path string, content []byte, directs bool) error {
	pieces, err := split(path, content, MaxObjects)
	if err != nil {
		return err
	}
	for _, p := range pieces {
		values, err := s.reader.values(p)
		if err != nil {
			return err
		}
		if s.inspect(p.source, values, "", directs); s.refusal != nil {
			return s.refusal
		}
	}
	return nil
}

var (
	// These fields of a kustomization or a built-in transformer name something to load.
	loadingFields = []string{
		"resources", "bases", "components", "crds", "configurations", "generators", "transformers", "validators",
		"patchesstrategicmerge", "path", "paths", "files", "env", "envs", "targetfilepath",
	}
	// The keys under these fields are the user's own.
	freeFormFields = []string{"annotations", "commonannotations", "labels", "commonlabels", "pairs"}
	// What is under these fields, in any file, may be secret.
	privateFields = []string{"data", "stringdata", "literals", "patch", "patches", "value"}
	// remote matches what kustomize would download or clone, also after the "key=" of a generator's file.
	remote = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:[^=/]*=)?(?:git::)?(?:(?:https?|ssh|file):|github\.com[/:]|[a-z][a-z0-9-]*@.*[/:])`)
	})
)

// inspect visits a value that stands under the given field. Directs is set
// inside a document that tells kustomize what to do.
func (s *screenedFiles) inspect(at Source, value any, field string, directs bool) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			s.inspect(at, item, field, directs)
		}
	case map[string]any:
		directs = directs || object.Object(value).Text("apiVersion") == konfig.BuiltinPluginApiVersion
		directs = directs && !slices.Contains(freeFormFields, field)
		s.ownSchema = s.ownSchema || directs && field == "openapi"
		for name, child := range value {
			if field == "data" || field == "stringdata" {
				name = field
			}
			s.inspect(at, child, strings.ToLower(name), directs)
		}
	case string:
		s.inspectText(at, value, field, directs)
	}
}

func (s *screenedFiles) inspectText(at Source, text, field string, directs bool) {
	loads := directs && slices.Contains(loadingFields, field)
	switch {
	case loads && remote().MatchString(text):
		// The address is left out, as it may carry a token.
		s.refusal = Source{File: at.File}.errorf("%s names a remote address, and nothing is fetched. Copy it to a local folder, for example with `kustomize localize`", field)
	case directs && (loads || field == "patch") && strings.Contains(text, ": "):
		// A document is written in place of a file's name.
		s.private = append(s.private, text)
		if problem, ok := errors.AsType[*Error](s.screen(at.File, []byte(text), false)); ok && problem.overLimit {
			s.refusal = problem
		}
	case slices.Contains(privateFields, field):
		s.private = append(s.private, text)
	}
}

// explain turns kustomize's error into one that quotes no value.
func (s *screenedFiles) explain(name string, err error) error {
	message := err.Error()
	for _, problem := range s.unreadable {
		if isManifest(problem.Source.File) && strings.Contains(message, filepath.Base(problem.Source.File)) {
			return problem
		}
	}
	// It prints a transformer's whole configuration, and a bad line as its bytes.
	message = regexp.MustCompile("(?s) with config: `.*\\n`| \\[\\d+( \\d+)+]").ReplaceAllString(message, "")
	slices.SortFunc(s.private, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, text := range s.private {
		// To hide a very short value would show it, by the gaps left in known words.
		if text = strings.TrimSpace(text); len(text) > 3 {
			quoted := strconv.Quote(text)
			message = strings.ReplaceAll(strings.ReplaceAll(message, quoted[1:len(quoted)-1], redact.Mask), text, redact.Mask)
		}
	}
	if strings.Contains(message, "--enable-helm") || strings.Contains(message, "plugins disabled") {
		message += ". Helm and plugins are not run: render the objects first"
	}
	return Source{File: name}.errorf("the kustomization cannot be built: %s", message)
}
