export CGO_ENABLED := 0

.PHONY: build test lint generate integration

build:
	go build -o bin/runnel ./cmd/runnel

test:
	go test ./...

lint:
	go vet ./...
	golangci-lint run ./...

generate:
	go generate ./...

# Runs the tests that need real servers, which it installs and starts on loopback.
integration:
	scripts/servers start
	go test -tags integration -count=1 ./internal/connectors/... ./internal/crashtest && \
	go test -tags integration -count=1 -run Integration ./internal/sqltest; status=$$?; scripts/servers stop; exit $$status
