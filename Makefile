.PHONY: build test

build:
	CGO_ENABLED=0 go build -o bin/bicepx ./cmd/bicepx

test:
	go test ./...
