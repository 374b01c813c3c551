VERSION := 0.2.0

# Nothing that make runs may call out to a metadata service or an update check.
export SNOWFLAKE_DISABLE_PLATFORM_DETECTION := true
export AWS_EC2_METADATA_DISABLED := true
export CHECKPOINT_DISABLE := 1
export PATH := $(PATH):$(CURDIR)/bin

# These tags leave out the driver's native library and Google's gRPC storage client.
export GOFLAGS := $(shell go env GOFLAGS) -tags=minicore_disabled,disable_grpc_modules

# Both Terraform and OpenTofu look for local providers here.
PLUGINS ?= $(if $(APPDATA),$(APPDATA)/terraform.d,$(HOME)/.terraform.d)/plugins
PLATFORM = $(shell go env GOOS)_$(shell go env GOARCH)

# Sets $$tf in a recipe. Choose the tool with: make test TF=tofu
FIND_TF = tf=$$(scripts/find-terraform.sh $(TF))

.PHONY: build install demo test test-provider conformance lint docs check-examples bench bench-bucket bench-infer bench-plan bench-load bench-feeds bench-views

build:
	go build -o bin/ .
	go build -C internal/sandbox -o $(CURDIR)/bin/ ./cmd/sandbox

# On a Mac the driver needs cgo to keep login tokens in the keychain, and Go uses it if there is a compiler.
RELEASE_BUILD = $(if $(filter darwin_%,$(PLATFORM)),,CGO_ENABLED=0) go build -trimpath -ldflags "-s -w -X main.version=$(VERSION)"

install:
	$(RELEASE_BUILD) -o "$(PLUGINS)/terraform.local/local/inferred/$(VERSION)/$(PLATFORM)/" .
	@echo 'Installed in $(PLUGINS). Use source = "terraform.local/local/inferred".'
	@echo 'Where an earlier build was in use, delete .terraform.lock.hcl and run init again.'

demo: build
	@$(FIND_TF) && scripts/with-provider.sh scripts/demo.sh "$$tf"

test: build
	$(FIND_TF) && TF_ACC_TERRAFORM_PATH="$$tf" go test -count=1 -timeout 60m $(TESTFLAGS) ./...
	go test -C internal/sandbox -count=1 ./...

# Only these tests run Terraform or OpenTofu, so a second tool needs no others.
test-provider: build
	$(FIND_TF) && TF_ACC_TERRAFORM_PATH="$$tf" go test -count=1 -timeout 60m $(TESTFLAGS) ./internal/provider

# Against the account that the SNOWFLAKE_ variables name, in throw-away schemas of SNOWFLAKE_DATABASE.
conformance:
	@go build -o bin/ ./internal/conformance/cmd/conformance
	@bin/conformance

lint:
	@command -v golangci-lint >/dev/null || \
		GOBIN="$(CURDIR)/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
	golangci-lint run --allow-serial-runners ./...
	cd internal/sandbox && golangci-lint run --allow-serial-runners ./...

# Needs Terraform 1.14 or later, since OpenTofu does not report identities or list resources.
docs:
	@mkdir -p bin
	go tool -C tools tfplugindocs generate --provider-dir .. --provider-name inferred
	go tool -C tools tfplugindocs validate --provider-dir .. --provider-name inferred >bin/docs.log 2>&1 || { cat bin/docs.log; exit 1; }

check-examples: build
	@$(FIND_TF) && scripts/with-provider.sh scripts/check-examples.sh "$$tf"

bench: bench-bucket bench-feeds bench-plan bench-load bench-infer bench-views

bench-views:
	go run ./bench -views $(BENCHFLAGS)

# Against pyarrow and DuckDB, which it installs with micromamba. Try BENCHFLAGS=-h.
bench-infer:
	$(RELEASE_BUILD) -o bin/release/
	go run ./bench -binary bin/release/terraform-provider-inferred $(BENCHFLAGS)

# On Linux only, where it reads the provider's peak memory from /proc.
bench-load: build
	$(FIND_TF) && TF_ACC_TERRAFORM_PATH="$$tf" go test -run '^$$' -bench . -benchtime 1x -timeout 60m ./bench/load

bench-bucket:
	go test -run '^$$' -bench Infer -benchtime 3x ./internal/source/bucket

bench-feeds:
	go test -run '^$$' -bench . -benchtime 3x ./bench/feeds

bench-plan: build
	$(FIND_TF) && TF_ACC_TERRAFORM_PATH="$$tf" go test -run '^$$' -bench . -benchtime 5x -timeout 60m ./bench/plan
