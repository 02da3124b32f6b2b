package main

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"text/template"

	"hawser.local/hawser/internal/documents"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster/tfcli"
)

// An input makes the documents of a workload that is given as files.
type input func(size int) ([]documents.Document, error)

// stack has, at size 10, the shape of kube-prometheus: some 130 objects in 5.7 MB,
// three quarters of that in ten definitions.
func stack(size int) ([]documents.Document, error) {
	outline, err := template.New("stack.yaml.tmpl").Funcs(template.FuncMap{"schema": schema, "prose": prose}).ParseFS(files, "workloads/stack.yaml.tmpl")
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	if err := outline.Execute(&text, size); err != nil {
		return nil, err
	}
	return documents.Parse("stack", text.String())
}

// schema is that of the i-th definition. Three in five are large.
func schema(i int) string {
	if i%5 < 3 {
		return schemaOf(31)
	}
	return schemaOf(3)
}

func schemaOf(groups int) string {
	nest := func(name string, count int, inner any) any {
		properties := map[string]any{}
		for n := range count {
			properties[name+strconv.Itoa(n)] = inner
		}
		return map[string]any{"type": "object", "description": prose(190), "properties": properties}
	}
	text, _ := json.Marshal(nest("group", groups, nest("part", 8, nest("field", 6, map[string]any{"type": "string", "description": prose(190)}))))
	return string(text)
}

func prose(length int) string {
	const words = "This setting says how the part behaves, and what it does when it is left out. "
	return strings.Repeat(words, length/len(words)+1)[:length-1] + "."
}

func folder(path string) input {
	return func(int) ([]documents.Document, error) { return documents.Read([]string{path}) }
}

// writeInput gives each object a file, under input/REVISION/setup for
// definitions and namespaces and under input/REVISION/rest for the others.
// That is the one layout that all contenders can read.
func writeInput(w *tfcli.Workspace, found []documents.Document) error {
	for _, revision := range []string{"1", "2"} {
		for i, d := range found {
			part := "rest"
			if kind := d.Object.Ref().Kind; kind == "Namespace" || kind == "CustomResourceDefinition" {
				part = "setup"
			}
			text, err := documents.Encode(d.Object.With(object.Path{"metadata", "labels", "revision"}, revision))
			if err != nil {
				return err
			}
			if err := w.Write(fmt.Sprintf("input/%s/%s/%05d.yaml", revision, part, i), text); err != nil {
				return err
			}
		}
	}
	return nil
}
