#!/usr/bin/env bash
# Builds the action's own source, and puts the program at $REQGATE_BINARY.
set -euo pipefail

if ! command -v cargo >/dev/null; then
  echo "::error title=reqgate::There is no release to download here, and no cargo to build one." \
    "Use a release tag, install Rust in an earlier step, or set the binary input."
  exit 2
fi

# Not from the caller's workspace, whose toolchain file and cargo settings would apply.
cd "$GITHUB_ACTION_PATH"
build=$RUNNER_TEMP/reqgate-build
env -u RUSTFLAGS -u CARGO_BUILD_TARGET cargo build --release --locked --target-dir "$build"

# Another job on this machine may look there at any moment.
cp "$build/release/${REQGATE_BINARY##*/}" "$REQGATE_BINARY.$$"
mv -f "$REQGATE_BINARY.$$" "$REQGATE_BINARY"
