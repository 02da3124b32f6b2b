package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/product"
)

const summaryOfHawser = "Hawser manages Kubernetes objects from Terraform and OpenTofu. It is a drop-in for hashicorp/kubernetes."

func (m *manual) indexPage() (string, error) {
	p := m.newPage("Hawser, a Kubernetes provider", "", summaryOfHawser)
	p.say("%s This manual describes version %s.", summaryOfHawser, product.Version)
	p.example("examples/provider/provider.tf")
	p.say("## Guides")
	if err := p.guides(); err != nil {
		return "", err
	}
	p.say("## Reference")
	p.contents()
	p.say("## Schema")
	p.tables(m.provider, "")
	return p.String(), nil
}

// frontMatter is what the registry reads from the top of a page.
type frontMatter struct {
	Title       string `json:"page_title"`
	Description string `json:"description"`
}

func readFrontMatter(text string) (front frontMatter, err error) {
	if rest, found := strings.CutPrefix(text, "---\n"); found {
		head, _, _ := strings.Cut(rest, "\n---\n")
		err = yaml.Unmarshal([]byte(head), &front)
	}
	return front, err
}

// guides lists the hand-written pages. A test reports one that has no front matter.
func (p *page) guides() error {
	p.say("| Guide | Covers |\n|---|---|")
	for _, file := range slices.Sorted(maps.Keys(p.manual.existing)) {
		text := p.manual.existing[file]
		front, err := readFrontMatter(text)
		if err != nil {
			return fmt.Errorf("the front matter of %s: %w", file, err)
		}
		if front.Title != "" && !isGenerated(text) {
			fmt.Fprintf(p, "| [%s](%s) | %s |\n", front.Title, file, cell(front.Description))
		}
	}
	return nil
}

// contents links to every page but the aliases', with one row for each name.
func (p *page) contents() {
	rows := map[string]map[string][]string{}
	for _, e := range p.manual.entries {
		if e.aliasOf != nil {
			continue
		}
		group := subcategory(e)
		if rows[group] == nil {
			rows[group] = map[string][]string{}
		}
		rows[group][e.name] = append(rows[group][e.name], fmt.Sprintf("[%s](%s)", strings.ToLower(e.family.noun), e.file()))
	}
	for _, group := range slices.Sorted(maps.Keys(rows)) {
		p.say("### %s", group)
		p.WriteString("\n")
		for _, name := range slices.Sorted(maps.Keys(rows[group])) {
			fmt.Fprintf(p, "- `%s`: %s\n", name, strings.Join(rows[group][name], ", "))
		}
	}
}

// subcategories sorts kinds, or else their API groups, as the registry's sidebar shows them.
var subcategories = map[string]string{
	"Access control":     "ServiceAccount rbac authentication certificates",
	"Cluster and policy": "Namespace LimitRange ResourceQuota admissionregistration apiextensions apiregistration flowcontrol node scheduling",
	"Configuration":      "ConfigMap Secret",
	"Devices":            "resource",
	"Networking":         "Service Endpoints networking discovery",
	"Storage":            "PersistentVolume PersistentVolumeClaim storage",
	"Workloads":          "Pod PodTemplate ReplicationController apps batch autoscaling policy",
}

func subcategory(e *entry) string {
	if e.aliasOf != nil {
		return "Other names"
	}
	if e.typed == nil {
		return "General"
	}
	group, _, _ := strings.Cut(object.Ref{APIVersion: e.typed.Kind.APIVersion}.Group(), ".")
	for name, members := range subcategories {
		if words := strings.Fields(members); slices.Contains(words, e.typed.Kind.Kind) || slices.Contains(words, group) {
			return name
		}
	}
	return "Other kinds"
}
