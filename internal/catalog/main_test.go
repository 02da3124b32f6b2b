package catalog_test

import (
	"context"
	"log"
	"os"
	"strings"
	"testing"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster"
)

const namespace = "catalog"

var server *testcluster.Cluster

func TestMain(m *testing.M) {
	if err := runWithServer(m); err != nil {
		log.Fatal(err)
	}
}

func runWithServer(m *testing.M) error {
	dir, err := os.MkdirTemp("", "catalog")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if server, err = testcluster.Start(context.Background(), dir, testcluster.Bare); err != nil {
		return err
	}
	defer server.Stop()
	if err := server.CreateNamespace(context.Background(), namespace); err != nil {
		return err
	}
	m.Run()
	return nil
}

func parse(t *testing.T, document string) object.Object {
	t.Helper()
	o, err := testcluster.Parse(document)
	if err != nil {
		t.Fatalf("%v in %s", err, document)
	}
	return o
}

// kindOf finds a typed kind by its name alone.
func kindOf(t *testing.T, name string) *catalog.Kind {
	t.Helper()
	for _, typed := range catalog.Types {
		if typed.Kind.Kind == name {
			return typed.Kind
		}
	}
	t.Fatalf("no typed resource serves %s", name)
	return nil
}

// draft completes an object's body with its kind and a name for the server to finish.
func draft(kind *catalog.Kind, body object.Object) object.Object {
	metadata := map[string]any{}
	if body.Ref().Name == "" {
		metadata["generateName"] = "test-"
	}
	if kind.Namespaced {
		metadata["namespace"] = namespace
	}
	return object.Object{"apiVersion": kind.APIVersion, "kind": kind.Kind, "metadata": metadata}.Overlay(body)
}

// walk visits every field below a struct, with its path in HCL and its siblings.
func walk(s *catalog.Struct, path string, visit func(path string, f *catalog.Field, siblings *catalog.Struct)) {
	if s == nil {
		return
	}
	for i := range s.Fields {
		f := &s.Fields[i]
		visit(path+"."+f.Name, f, s)
		walk(f.Struct, path+"."+f.Name, visit)
	}
}

// allowances are the known exceptions to a check: the ends of paths.
type allowances map[string]bool

func allow(t *testing.T, endings string) allowances {
	t.Helper()
	used := allowances{}
	for ending := range strings.FieldsSeq(endings) {
		used[ending] = false
	}
	t.Cleanup(func() {
		for ending, wasUsed := range used {
			if !wasUsed {
				t.Errorf("%s is listed as a difference, but is none", ending)
			}
		}
	})
	return used
}

func (a allowances) cover(path string) (covered bool) {
	for ending := range a {
		if strings.HasSuffix("."+path, "."+ending) {
			a[ending], covered = true, true
		}
	}
	return covered
}
