# Every target fetches the programs that it needs. See internal/testcluster/toolbox.

export CGO_ENABLED ?= 0
export GOFLAGS += -trimpath

.PHONY: build test demo bench lint generate

build:
	CGO_ENABLED=0 go build -ldflags='-s -w' -o bin/terraform-provider-kubernetes .

# Go's test cache cannot see the provider binary, hence -count=1. End-to-end
# tests mostly wait, so more of them run at once than there are cores.
# For example: make test ARGS='-run TestExample -v'
test:
	go test -count=1 -parallel=8 -timeout=30m $(ARGS) ./...

demo:
	go run ./tools/demo

# For example: make bench ARGS='-workloads manifests -latency 40ms'
bench:
	go run ./tools/bench $(ARGS)

lint:
	go vet ./...
	linter=$$(go run ./tools/fetch golangci-lint) && "$$linter" run

generate:
	go generate ./...
