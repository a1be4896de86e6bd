#!/bin/sh
# Builds the command, unless this is a release, which holds it. No build is cached, as a job's code could replace it.
set -e
cd "$(dirname "$0")/.."
[ ! -f packages/cli/dist/bin.cjs ] || exit 0
echo "This commit of evidence is not a release, so it is built first. A release starts in seconds."
npx -y "$(node -p 'require("./package.json").packageManager')" run build:cli
