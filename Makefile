.PHONY: build test lint wasm vsix integration dist bench benchmarks

CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)
TOOLS := $(CACHE)/bicepx-tools
EXTENSION := editors/vscode
# A host of Microsoft's deployment engine. Without it, the tests that deploy are skipped.
ARMSIM ?= $(abspath ../shared/tools/armsim/armsim)
# Microsoft's compiler, 0.49.2. Without it, the tests that compare with it are skipped.
PEER ?= $(abspath ../shared/tools/peer)
# Folders of Bicep files, with colons between them, whose deployments lint --fix must leave as they are.
SOURCES ?= $(abspath ../shared/corpus/upstream)
# Bicep files with the runs to deploy, which the evaluator and that engine must agree on.
SCENARIOS ?= $(abspath ../shared/scenarios)

build:
	CGO_ENABLED=0 go build -o bin/bicepx ./cmd/bicepx

# Proves that the parser, checker and emitter build where there is no operating system.
wasm:
	GOOS=js GOARCH=wasm go build ./parser ./semantic ./emit

test:
	go test ./...

$(EXTENSION)/node_modules/.package-lock.json: $(EXTENSION)/package-lock.json
	cd $(EXTENSION) && npm ci --ignore-scripts --no-audit --no-fund

# The extension for VS Code, as bin/bicepx.vsix. With a fixed date, the same source gives the same bytes.
vsix: $(EXTENSION)/node_modules/.package-lock.json
	mkdir -p bin
	cp LICENSE $(EXTENSION)/LICENSE
	cd $(EXTENSION) && SOURCE_DATE_EPOCH=946684800 npm run package

lint: $(EXTENSION)/node_modules/.package-lock.json
	cd $(EXTENSION) && npm run lint
	.ci/install linter
	go vet -tags integration ./...
	$(CACHE)/bicepx-linter/bin/golangci-lint run --build-tags integration ./...

# The tests that run other programs: Microsoft's compiler, the Azure CLI, a registry, OpenTofu, actionlint and editors.
# The editors come first on the PATH, since code-server needs the Node.js that is installed with it.
integration: build vsix
	.ci/install peer rpc-client tools editors
	cd $(EXTENSION) && npm test
	PATH="$(CACHE)/bicepx-editors/bin:$$PATH:$(TOOLS)/bin" TOFU_PLUGINS="$(TOOLS)/plugins" ARMSIM="$(ARMSIM)" PEER="$(PEER)" SCENARIOS="$(SCENARIOS)" SOURCES="$(SOURCES)" \
		RPC_CLIENT="$(CACHE)/bicepx-rpc-client/node_modules" \
		go test -tags integration -count=1 -timeout 45m $$(git grep -l '^//go:build integration' -- '*_test.go' | xargs -n1 dirname | sort -u | sed 's,^,./,')

# Times bicepx beside the bicep on PATH, if there is one. FILES names files of your own to time.
bench: build
	go run ./internal/tools/bench bin/bicepx $(FILES)

# The Go benchmarks of each phase.
benchmarks:
	go test -run '^$$' -bench . -benchmem ./...

# The archives, the extension and their checksums, in dist/.
dist: vsix
	go run ./internal/tools/dist bin/bicepx.vsix
