#!/usr/bin/env bash
# Sets the output `binary`: the given program, else this version's release, else the place for a
# build. It sets `build` too, unless an earlier job left that build there.
set -euo pipefail

fail() {
  echo "::error title=reqgate::$1"
  exit 2
}

# From standard input, since a backslash in a file's name changes what these programs print.
sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

# A private server or a proxy may answer any address with its sign-in page, and status 200.
is_checksum() { [[ $(head -c 65 "$1" | LC_ALL=C tr -d '\0') =~ ^[0-9a-f]{64}( |$) ]]; }
is_web_page() { [[ $(head -c 512 "$1" | LC_ALL=C tr -cd '[:graph:]') == '<'* ]]; }

if [ -n "${REQGATE_BINARY:-}" ]; then
  if [[ $REQGATE_BINARY == *[$'\r\n']* || ! -f $REQGATE_BINARY || ! -x $REQGATE_BINARY ]]; then
    fail "The binary input is not the path of a program."
  fi
  folder=$(CDPATH='' cd -- "$(dirname -- "$REQGATE_BINARY")" && pwd)
  echo "binary=$folder/$(basename -- "$REQGATE_BINARY")" >>"$GITHUB_OUTPUT"
  exit
fi

case "$RUNNER_OS-$RUNNER_ARCH" in
  Linux-X64) target=x86_64-unknown-linux-musl ;;
  Linux-ARM64) target=aarch64-unknown-linux-musl ;;
  macOS-X64) target=x86_64-apple-darwin ;;
  macOS-ARM64) target=aarch64-apple-darwin ;;
  Windows-X64) target=x86_64-pc-windows-msvc ;;
  *) target= ;;
esac
program=reqgate
if [ "$RUNNER_OS" = Windows ]; then program=reqgate.exe; fi
folder=$RUNNER_TEMP/reqgate-bin
mkdir -p "$folder"

cd "$GITHUB_ACTION_PATH"
tag=v$(sed -n 's/^version = "\([^"]*\)".*/\1/p' Cargo.toml | head -n 1)
ref=${REQGATE_ACTION_REF:-}

release=$GITHUB_SERVER_URL/${REQGATE_ACTION_REPOSITORY:-}/releases/download/$tag
download() { curl --fail --silent --show-error --location --retry 2 --max-time 120 "$1" >"$2"; }

# `v1` and `v1.2` stand for v1.2.3. A branch may be ahead of any release, and so may a commit,
# unless the release names it as its own.
is_released() {
  [[ $tag == "$ref" || $tag == "$ref".* ]] || {
    [[ $ref =~ ^[0-9a-f]{40,64}$ ]] && download "$release/commit" "$folder/commit" 2>/dev/null &&
      grep -qxF "$ref" "$folder/commit"
  }
}

if [[ -n $target && -n $ref ]] && is_released; then
  url=$release/reqgate-$target.tar.gz
  if download "$url.sha256" "$folder/checksum" && is_checksum "$folder/checksum" &&
    download "$url" "$folder/archive" && ! is_web_page "$folder/archive"; then
    if [ "$(sha256 <"$folder/archive")" != "$(cut -d ' ' -f 1 <"$folder/checksum")" ]; then
      fail "The $tag release for $target does not match its checksum."
    fi
    (cd "$folder" && tar -xzf archive "$program")
    echo "binary=$folder/$program" >>"$GITHUB_OUTPUT"
    exit
  fi
  echo "The $tag release for $target could not be downloaded, so reqgate is built from source."
fi

# A build depends on the source and on the system's C library.
source_hash=$(find Cargo.toml Cargo.lock hooks src -type f | LC_ALL=C sort | while IFS= read -r file; do
  echo "$file"
  cat "$file"
done | sha256)
libc=$(getconf GNU_LIBC_VERSION 2>/dev/null | tr -d ' ' || true)
build=reqgate/$RUNNER_OS-$RUNNER_ARCH-${libc:-libc}-$source_hash

# A self-hosted runner keeps its tool cache from job to job.
folder=${RUNNER_TOOL_CACHE:-$RUNNER_TEMP}/$build
if [ ! -x "$folder/$program" ] && ! { mkdir -p "$folder" 2>/dev/null && [ -w "$folder" ]; }; then
  folder=$RUNNER_TEMP/$build
  mkdir -p "$folder"
fi
echo "binary=$folder/$program" >>"$GITHUB_OUTPUT"
if [ ! -x "$folder/$program" ]; then echo "build=true" >>"$GITHUB_OUTPUT"; fi
