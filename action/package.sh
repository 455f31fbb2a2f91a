#!/usr/bin/env bash
# package.sh PROGRAM TARGET FOLDER: writes the two release files that locate.sh downloads.
set -euo pipefail

archive=reqgate-$2.tar.gz
mkdir -p "$3"
tar -czf - -C "$(dirname "$1")" "$(basename "$1")" >"$3/$archive"
cd "$3"
if command -v sha256sum >/dev/null; then sha256sum "$archive"; else shasum -a 256 "$archive"; fi \
  >"$archive.sha256"
