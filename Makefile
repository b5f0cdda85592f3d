LINT_VERSION := v2.15.0
LINT := bin/tools/$(LINT_VERSION)/golangci-lint
FYNE_VERSION := v1.7.4
VULN_VERSION := v1.10.0
VULN := bin/tools/vuln-$(VULN_VERSION)/govulncheck
ACTIONLINT_VERSION := v1.7.12
ACTIONLINT := bin/tools/actionlint-$(ACTIONLINT_VERSION)/actionlint
export FYNE := bin/tools/fyne-$(FYNE_VERSION)/fyne
export CLI_TARGETS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
export JUDGE_TARGETS ?= $(CLI_TARGETS)
# The oldest macOS that Go supports. Without this, the app would need the builder's own.
export MACOSX_DEPLOYMENT_TARGET := 12.0
# The providers' libraries are huge and only build a request. Unoptimised, they compile in a third of the time.
export GOFLAGS += '-gcflags=github.com/openai/...=-N -l -dwarf=false' '-gcflags=github.com/anthropics/...=-N -l -dwarf=false'
DEMO ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/redline/demo

.PHONY: run open-demo build cli app judge stage install uninstall package package-native package-windows package-cli checksums
.PHONY: test test-kills test-install test-tools test-github npm-tools lint vuln accuracy attribution bench bench-scale fuzz

# Only a model needs redline-judge, so it is built while the window is open.
run: cli app
	@$(MAKE) --no-print-directory -j2 open-demo judge

# Opens the app on the demo or, with no display, checks it. The demo has changes, so its check exits 1.
open-demo:
	@[ -d "$(DEMO)" ] || bin/redline demo "$(DEMO)"
	@if [ -n "$$DISPLAY$$WAYLAND_DISPLAY" ] || [ "$$(uname)" != Linux ]; then \
		bin/redline-app "$(DEMO)"; \
	else \
		echo "There is no display, so here is the demo's check instead of the app:"; \
		bin/redline -C "$(DEMO)" check || [ $$? -eq 1 ]; \
	fi

build: cli app judge

app:
	@.ci/install app
	go build -ldflags='-s -w' -o bin/ ./cmd/redline-app

cli:
	CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o bin/ ./cmd/redline

judge:
	CGO_ENABLED=0 go build -ldflags='-s -w' -o bin/ ./cmd/redline-judge

stage: build $(FYNE)
	@.ci/package stage

# Both take PREFIX and DESTDIR.
install: stage
	@bin/stage/install.sh

uninstall:
	@assets/packaging/install.sh --uninstall

# One at a time, since each may install system packages.
package:
	rm -rf dist
	$(MAKE) -j1 package-native package-windows package-cli checksums

package-native: stage
	@.ci/install package
	.ci/package native

package-windows: cli $(FYNE)
	@.ci/install windows
	.ci/package windows

package-cli: cli
	.ci/package cli

checksums:
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) redline* > SHA256SUMS

$(FYNE):
	GOBIN="$(CURDIR)/$(@D)" go install fyne.io/tools/cmd/fyne@$(FYNE_VERSION)

# The window tests want the machine to themselves. Vetting is left to lint.
test: export RAPID_SEED = 1
test: export RAPID_NOFAILFILE = 1
test:
	@.ci/install test
	go build ./...
	go test -vet off -timeout 20m $$(go list ./... | grep -v '/ui$$')
	go test -vet off -timeout 20m ./ui

# Installs Redline in each way, outside the checkout, and approves a change in its window.
test-install: package-native
	@.ci/install test-install
	.ci/test-install

test-kills:
	KILLS=500 go test -count 1 -timeout 1h -v -run Kills ./cmd/redline

# Runs the real Playwright Test, Vitest, jest-image-snapshot, BackstopJS and Storybook. It needs npm and Chromium.
test-tools: npm-tools
	npm install --prefix bin/tools/_npm/storybook --no-audit --no-fund storybook@10 @storybook/html-vite@10 vite@7
	NODE_MODULES="$(CURDIR)/bin/tools/_npm/node_modules" go test -count 1 -timeout 20m -run RealTool ./internal/review ./cmd/redline

# Validates the loopback server's requests and replies against GitHub's published schemas, and lints the workflows.
test-github: export GITHUB_SCHEMAS = $(CURDIR)/bin/tools/_npm/github/node_modules
test-github: $(ACTIONLINT)
	@.ci/install test
	$(ACTIONLINT) docs/examples/github*.yml
	npm install --prefix bin/tools/_npm/github --no-audit --no-fund @octokit/openapi@24.0.0 @octokit/graphql-schema@16.0.0 graphql@16.16.0 ajv@8.21.0
	go test -vet off -count 1 ./internal/github ./internal/pullrequest
	go test -vet off -count 1 -run 'CIExamples|PullRequest' ./cmd/redline ./ui

$(ACTIONLINT):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/rhysd/actionlint/cmd/actionlint@$(ACTIONLINT_VERSION)

npm-tools:
	PUPPETEER_SKIP_DOWNLOAD=1 npm install --prefix bin/tools/_npm --no-audit --no-fund @playwright/test@1.66 jest@30 jest-image-snapshot@6 backstopjs@6 vitest@4 @vitest/browser-playwright@4

lint: $(LINT)
	@.ci/install app
	go vet ./...
	$(LINT) run

$(LINT):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

# VULNDB may name a copy of Go's vulnerability database, as file:///DIR.
vuln: $(VULN)
	@.ci/install app
	$(VULN) $(if $(VULNDB),-db "$(VULNDB)") ./...

$(VULN):
	GOBIN="$(CURDIR)/$(@D)" go install golang.org/x/vuln/cmd/govulncheck@$(VULN_VERSION)

bench: npm-tools
	@.ci/install test
	go test -run '^$$' -bench . ./compare ./internal/cause
	go test -run '^$$' -bench Frames -benchtime 1x ./ui
	go test -run '^$$' -bench Causes -benchtime 1x ./ui
	go test -run '^$$' -bench LargeRun -benchtime 1x ./ui
	NODE_MODULES="$(CURDIR)/bin/tools/_npm/node_modules" go test -run '^$$' -bench FortyPages -benchtime 1x ./capture/browser

attribution:
	@.ci/install test
	go run ./internal/corpus/generate -directory bin/validation -seed 10001 -sites 10 -edits 10

accuracy:
	@.ci/install test
	go run ./internal/corpus/generate -directory bin/validation -seed 10001 -pages 60

bench-scale:
	go test -run '^$$' -bench Scale -benchtime 1x -timeout 1h ./ui/state

fuzz:
	for target in compare/inflate:FuzzInflate compare/decode:FuzzStream compare/decode:FuzzRows compare/decode:FuzzFile compare/decode:FuzzOrientation compare:FuzzParseMask capture/layout:FuzzPattern capture/layout:FuzzTemplate internal/git:FuzzTransferOutput capture/playwright:FuzzExtract internal/config:FuzzParse internal/github:FuzzParseAddress internal/llm:FuzzReplies internal/secret:FuzzMask capture/dom:FuzzDecode capture/stylesheet:FuzzLocateSheet capture/site:FuzzSplit capture/seed:FuzzFillRoute internal/baseline:FuzzParseSeal store/boltcheck:FuzzValidate; do \
		go test -run '^$$' -fuzz "^$${target#*:}$$" -fuzztime $(or $(FUZZTIME),30s) "./$${target%:*}" || exit; \
	done
