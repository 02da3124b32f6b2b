# Every target fetches the programs that it needs. See internal/testcluster/toolbox.

export CGO_ENABLED ?= 0
export GOFLAGS += -trimpath

.PHONY: build install mirror dist test versions oldest newest race demo bench lint generate

build:
	CGO_ENABLED=0 go build -ldflags='-s -w' -o bin/terraform-provider-kubernetes .

install:
	go run ./tools/dist install $(ARGS)

# Hawser under the address of hashicorp/kubernetes. See docs/guides/installing.md.
MIRROR ?= dist/mirror
mirror:
	go run ./tools/dist mirror -dir '$(MIRROR)' -platforms '$(PLATFORMS)' $(ARGS)

# For example: make dist PLATFORMS=linux_amd64,darwin_arm64
dist:
	go run ./tools/dist release -platforms '$(PLATFORMS)' $(ARGS)

# Go's test cache cannot see the provider binary, hence -count=1. End-to-end
# tests mostly wait, so more of them run at once than there are cores.
# For example: make test ARGS='-run TestExample -v'
TEST = go test -count=1 -parallel=8 -timeout=30m
test:
	$(TEST) ./... $(ARGS)

# The end-to-end tests at both ends of the supported range. Each run covers both CLIs.
versions: oldest newest

oldest:
	HAWSER_KUBERNETES_VERSION=1.29.4 HAWSER_TERRAFORM_VERSION=1.9.8 HAWSER_OPENTOFU_VERSION=1.11.5 $(TEST) ./e2e $(ARGS)

newest:
	HAWSER_KUBERNETES_VERSION=1.34.3 HAWSER_TERRAFORM_VERSION=1.15.5 HAWSER_OPENTOFU_VERSION=1.11.5 $(TEST) ./e2e $(ARGS)

# The provider under the race detector, which needs a C compiler.
race:
	HAWSER_TEST_RACE=1 $(TEST) ./e2e -run TestFiftyAtOnceInAStorm $(ARGS)

demo:
	go run ./tools/demo

# For example: make bench ARGS='-workloads manifests -latency 40ms'
bench:
	go run ./tools/bench $(ARGS)

# The linter caches findings under the paths of the checkout that it first saw,
# and in another checkout they escape their exclusions. So each has its own cache.
lint:
	go vet ./...
	linter=$$(go run ./tools/fetch golangci-lint) && GOLANGCI_LINT_CACHE='$(CURDIR)/bin/.lint' "$$linter" run

generate:
	go generate ./...
