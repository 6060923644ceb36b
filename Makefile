# "make test" needs only Go. e2e, corpus, kinds, record and bench also need the real
# Kubernetes programs, which they install into .tools with micromamba.

export GOFLAGS += -trimpath
TOOLS := $(CURDIR)/.tools
# The linter's cache holds absolute paths, so one that another checkout has filled gives wrong results.
export GOLANGCI_LINT_CACHE := $(TOOLS)/lint-cache/$(subst /,-,$(CURDIR))
REFERENCE ?= $(TOOLS)/reference/bin
NEWEST ?= $(TOOLS)/kubernetes-1.37.2
LINTER ?= $(TOOLS)/lint/bin/golangci-lint
MODULE := github.com/coracle-k8s/coracle
MODULES := . test ctrltest examples/operator
PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
# The race detector needs a C compiler.
RACE ?= $(if $(filter 1,$(shell go env CGO_ENABLED)),-race)

.PHONY: build test lint e2e stress soak corpus kinds record releases cluster-test cluster-record cluster-check cluster-random cluster-bench bench dist api api-check

build:
	CGO_ENABLED=0 go build -o bin/ ./cmd/coracle

# The parity cases are played twice: on etcd with the newest libraries, and on a file with the oldest.
# Under the race detector the operator is explored only in part, because all of it would take many minutes.
test: $(TOOLS)/oldest.mod
	go test $(RACE) ./...
	cd test && go test $(RACE) -count=1 -timeout 20m -skip '^TestParity$$' ./...
	cd test && go test -modfile $< -tags oldest -timeout 20m -run '^TestParity$$' ./parity
	cd ctrltest && go test $(RACE) ./...
	cd examples/operator && go test ./...
	cd examples/operator && go test $(RACE) -run 'TestLife|TestRoles|TestUpgrade/^crash' ./...

# A go.mod for test/ with the product's versions of the libraries, which are the oldest that it supports.
$(TOOLS)/oldest.mod: go.mod go.sum
	mkdir -p $(TOOLS)
	cp go.sum $(TOOLS)/oldest.sum
	go mod edit -print -module $(MODULE)/test -require $(MODULE)@v0.0.0 -replace $(MODULE)=../ > $@

lint: $(LINTER)
	for module in $(MODULES); do \
		(cd $$module && go build ./... && go vet ./... && go mod tidy -diff && $(LINTER) run --config $(CURDIR)/.golangci.yml) || exit; \
	done

e2e: $(REFERENCE)/etcd
	cd test && CORACLE_REFERENCE=$(REFERENCE) go test -tags e2e -count=1 -timeout 40m ./e2e/...

stress: build
	cd test && go run ./stress -coracle ../bin/coracle $(ARGS)

soak: build
	cd test && go run ./soak -coracle ../bin/coracle $(ARGS)

# Sends both servers the CRDs and manifests in the folder CORPUS, with mutants of them, and compares.
corpus: build $(REFERENCE)/etcd
	cd test && go run ./parity corpus -coracle ../bin/coracle -reference $(REFERENCE) $(ARGS) $(abspath $(CORPUS))

# Sends both servers variants of every built-in kind, and compares.
kinds: build $(REFERENCE)/etcd
	cd test && go run ./parity kinds -coracle ../bin/coracle -reference $(REFERENCE) $(ARGS)

# Records the references' answers anew, for each release: to all cases, or to CASES=testdata/NAME.yaml.
CASES ?= testdata/*.yaml testdata/1.*/*.yaml
record: $(REFERENCE)/etcd $(NEWEST)/etcd
	cd test/parity && go run . record -reference $(REFERENCE) $(CASES) && \
	for folder in testdata/1.*; do go run . record -reference $(NEWEST) -release $${folder#*/} $(CASES) || exit; done

# The scenarios of the simulated cluster: all of them, or those of TOPICS="NAME...". See test/cluster/README.md.
SCENARIOS = $(or $(TOPICS:%=cluster/testdata/%.yaml),cluster/testdata/*.yaml)
CLUSTER = cd test && go run -modfile $(TOOLS)/oldest.mod ./cluster
cluster-test: $(TOOLS)/oldest.mod
	cd test && go test -modfile $< -vet=off -run 'TestScenarios/$(RUN)' ./cluster

cluster-record: $(TOOLS)/oldest.mod $(REFERENCE)/etcd
	$(CLUSTER) record -reference $(REFERENCE) $(ARGS) $(SCENARIOS)

cluster-check: $(TOOLS)/oldest.mod build
	$(CLUSTER) check -coracle ../bin/coracle $(ARGS) $(SCENARIOS)

cluster-random cluster-bench: $(TOOLS)/oldest.mod build $(REFERENCE)/etcd
	$(CLUSTER) $(@:cluster-%=%) -coracle ../bin/coracle -reference $(REFERENCE) $(ARGS)

# Writes the tables of all releases anew, and lists what each release changes.
releases: $(REFERENCE)/etcd $(NEWEST)/etcd $(TOOLS)/oldest.mod
	go generate ./internal/object/codec
	cd test && go run -modfile $(TOOLS)/oldest.mod ./releases -reference 1.34.3=$(REFERENCE) -reference 1.37.2=$(NEWEST)

FLOORS := start=60,first-object=70,restart=25,idle-rss=6,loaded-rss=5,get=8,list=12,list-selector=6,fanout=3.5
FLOORS := $(FLOORS),create-1=2.5,create-32=5,patch-status=4,apply=3,crds-restart=20,crds-install=20
FLOORS := $(FLOORS),proto-get/cpu=20,proto-list/cpu=20,proto-stream/cpu=15,proto-create/cpu=12
FLOORS := $(FLOORS),proto-patch-status/cpu=15,proto-fanout/cpu=8,proto-apply/cpu=12
bench: build $(REFERENCE)/etcd
	cd test && CORACLE_REFERENCE=$(REFERENCE) go test -run '^$$' -bench . ./testbench
	cd examples/operator && go test -run '^$$' -bench . ./internal/controller
	go test -run '^$$' -bench Writes ./apiserver/typed
	cd test && go run ./bench -coracle ../bin/coracle -reference $(REFERENCE) -time 4s $(or $(ARGS),-min $(FLOORS))

dist:
	rm -rf dist
	for platform in $(PLATFORMS); do \
		name=coracle-$(VERSION)-$${platform%/*}-$${platform#*/}; \
		CGO_ENABLED=0 GOOS=$${platform%/*} GOARCH=$${platform#*/} \
			go build -ldflags '-s -w -X main.version=$(VERSION)' -o dist/$$name/ ./cmd/coracle && \
		cp README.md CHANGELOG.md LICENSE NOTICE dist/$$name/ && tar -C dist -czf dist/$$name.tar.gz $$name && rm -r dist/$$name || exit; \
	done

# api records the public API, at a release. api-check fails on a change that could break a program.
PUBLIC = $(shell go list ./... | grep -v -e /internal -e /cmd/ -e /examples/)
RECORD = testdata/api/$$(echo $${package\#*/coracle/} | tr / -).export
api: $(TOOLS)/apidiff
	for package in $(PUBLIC); do $< -w $(RECORD) $$package || exit; done

api-check: $(TOOLS)/apidiff
	@for record in testdata/api/*.export; do \
		package=./$$(basename $$record .export | tr - /); \
		changes=$$($< -incompatible $$record $$package) || exit; \
		[ -z "$$changes" ] || { echo "$$package: $$changes"; exit 1; }; \
	done

$(TOOLS)/apidiff: test/tools/go.mod
	go build -C test/tools -o $@ golang.org/x/exp/cmd/apidiff

$(TOOLS)/lint/bin/golangci-lint:
	micromamba create -y -q -p $(TOOLS)/lint -c conda-forge golangci-lint=2.12.2

# conda-forge's etcd is too old for kube-apiserver 1.34, so it is built.
$(TOOLS)/reference/bin/etcd:
	rm -rf $(TOOLS)/reference
	micromamba create -y -q -p $(TOOLS)/reference -c conda-forge kubernetes-server=1.34.3 kubernetes-client=1.34.3 kubernetes-helm=4.2.0
	go build -C test/tools -o $@ go.etcd.io/etcd/server/v3

# conda-forge lacks the later releases, so they are built. Kubernetes' go.mod finds its own modules by paths, which are replaced here.
STAMP := k8s.io/component-base/version
$(TOOLS)/kubernetes-1.%/etcd: $(REFERENCE)/etcd
	rm -rf $(@D) && mkdir -p $(@D)/module && cd $(@D)/module && go mod init kubernetes && \
	for staged in $$(awk '$$3 ~ /^\.\/staging/ {print $$1}' "$$(go list -m -f '{{.GoMod}}' k8s.io/kubernetes@v1.$*)"); do \
		go mod edit -replace $$staged=$$staged@v0.$* || exit; \
	done && \
	go get -tool k8s.io/kubernetes/cmd/kube-apiserver@v1.$* k8s.io/kubernetes/cmd/kube-controller-manager@v1.$* && \
	go build -o ../ -ldflags '-X $(STAMP).gitVersion=v1.$* -X $(STAMP).gitMajor=1 -X $(STAMP).gitMinor=$(basename $*)' tool
	cp $< $@
