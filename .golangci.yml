version: "2"

run:
  timeout: 15m

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [terraform-provider-inferred]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocognit
    - gocritic
    - godox
    - intrange
    - makezero
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - predeclared
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    # Data flows one way: files, evidence, contract, changes, SQL, Snowflake.
    depguard:
      rules:
        driver:
          files: ["$all", "!**/internal/snowflake/**", "!**/internal/sandbox/**"]
          deny:
            - { pkg: github.com/snowflakedb/gosnowflake, desc: only internal/snowflake imports the driver }
            - { pkg: database/sql, desc: statements go through internal/snowflake }
        clouds:
          files: ["$all", "!**/internal/source/bucket/**", "!**/internal/sandbox/**"]
          deny:
            - { pkg: gocloud.dev, desc: only internal/source/bucket imports the cloud SDKs }
            - { pkg: cloud.google.com, desc: only internal/source/bucket imports the cloud SDKs }
            - { pkg: github.com/aws, desc: only internal/source/bucket imports the cloud SDKs }
            - { pkg: github.com/Azure, desc: only internal/source/bucket imports the cloud SDKs }
        terraform:
          files: ["**/internal/**", "!**/internal/provider/**", "!**/internal/acctest/**", "!$test"]
          deny:
            - { pkg: github.com/hashicorp/terraform-plugin, desc: only internal/provider knows Terraform }
            - { pkg: terraform-provider-inferred/internal/provider, desc: the provider is the top layer }
            - { pkg: terraform-provider-inferred/internal/cli, desc: the command is the top layer }
        sdk:
          deny:
            - { pkg: github.com/hashicorp/terraform-plugin-sdk, desc: use the plugin framework and terraform-plugin-testing }
        pure:
          files:
            - "**/internal/{catalog,compact,finding,spelling,evidence,contract,resolve,diff,view,sqlgen}/*.go"
            - "!**/internal/sandbox/**"
            - "!$test"
          deny:
            - { pkg: os, desc: this package does no I/O }
            - { pkg: net/http, desc: this package does no I/O }
            - { pkg: terraform-provider-inferred/internal/source, desc: this package does no I/O }
            - { pkg: terraform-provider-inferred/internal/infer, desc: this package does no I/O }
            - { pkg: terraform-provider-inferred/internal/snowflake, desc: this package does no I/O }
            - { pkg: terraform-provider-inferred/internal/reconcile, desc: this package does no I/O }
            - { pkg: terraform-provider-inferred/internal/load, desc: this package does no I/O }
        readers:
          files: ["**/internal/{evidence,format,source}/**", "!**/internal/sandbox/**", "!$test"]
          deny:
            - { pkg: terraform-provider-inferred/internal/contract, desc: readers get only what evidence.Expected says }
            - { pkg: terraform-provider-inferred/internal/resolve, desc: reading comes before deciding }
            - { pkg: terraform-provider-inferred/internal/infer, desc: infer calls the readers }
            - { pkg: terraform-provider-inferred/internal/diff, desc: reading comes before changes }
            - { pkg: terraform-provider-inferred/internal/sqlgen, desc: reading comes before SQL }
            - { pkg: terraform-provider-inferred/internal/snowflake, desc: stages are read through an interface }
        contract:
          files: ["**/internal/{contract,resolve}/*.go", "!$test"]
          deny:
            - { pkg: terraform-provider-inferred/internal/diff, desc: the contract is decided before the changes }
        changes:
          files: ["**/internal/{catalog,contract,resolve,diff,view}/*.go", "!**/internal/sandbox/**", "!$test"]
          deny:
            - { pkg: terraform-provider-inferred/internal/sqlgen, desc: changes are decided before SQL is written }
  exclusions:
    presets: [std-error-handling]
    rules:
      # The driver deprecates its timeouts and buffered GET, with nothing that replaces them in full.
      - { path: internal/snowflake/, linters: [staticcheck], text: "SA1019: .*(Timeout|WithFileGetStream) is deprecated" }

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
