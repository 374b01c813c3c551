#!/usr/bin/env bash
# Records files that are now read otherwise. From a checkout of the release, after make build, run:
#   scripts/with-provider.sh PATH/TO/record.sh
set -euo pipefail

release=$PWD
tf=$(scripts/find-terraform.sh)
cd "$(dirname "$0")/project"
rm -rf ../sandbox terraform.tfstate
trap 'rm -rf .terraform .terraform.lock.hcl terraform.tfstate.backup ../sandbox/{statements,logins}.ndjson' EXIT

"$tf" init
"$release/bin/sandbox" exec --dir ../sandbox -- "$tf" apply -auto-approve
