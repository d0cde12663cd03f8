STATICCHECK ?= go run honnef.co/go/tools/cmd/staticcheck@v0.8.2
PYTHON ?= python3
# For make bench: the folder with the paper's populations, and the studies to run.
DATA ?=
ONLY ?=
PLATFORMS = linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
BUILD = CGO_ENABLED=0 go build -trimpath -ldflags '-s -w'

.PHONY: build test test-all lint verify bench bench-tests fuzz page dist

build:
	$(BUILD) .

# The tests' heaps are small, so by default a tenth of the time would go on collecting them. lint runs vet.
test:
	GOGC=400 go test -vet=off -short ./...

test-all:
	@{ command -v chromium || command -v chromium-browser || command -v google-chrome; } >/dev/null || echo "No Chromium on the PATH: the browser tests are skipped."
	GOGC=400 go test -vet=off ./...

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt: $$unformatted"; exit 1; }
	go vet ./...
	GOOS=windows go vet .
	GOOS=js GOARCH=wasm go vet -trimpath -tags page ./internal/classroom/web/wasm
	$(STATICCHECK) ./...

verify:
	go run . verify

bench: build
	go run ./internal/bench -data '$(DATA)' -python '$(PYTHON)' $(ONLY)

# Breaks the source for verify to find, and runs verify and grade on many seeds.
bench-tests:
	GOGC=400 go test -vet=off -timeout 2h -v -run 'NamesWhatIsBroken|OnManySeeds' . -long

fuzz:
	for target in campaign/sheet/Table campaign/sheet/Worksheet campaign/sheet/Question campaign/sheet/Space \
		campaign/sim/Outputs campaign/journal/Journal classroom/ident/ID classroom/Variation; do \
		go test ./internal/$${target%/*} -run NONE -fuzz "Fuzz$${target##*/}" -fuzztime 60s -fuzzminimizetime 10x || exit 1; \
	done

page:
	mkdir -p dist
	go run ./internal/classroom/web/page dist/brakerisk.html

dist: page
	for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; \
		GOOS=$$os GOARCH=$$arch $(BUILD) -o dist/brakerisk-$$os-$$arch$$(GOOS=$$os go env GOEXE) . || exit 1; \
	done
