name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        # action/locate.sh names the same targets.
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl, program: reqgate }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, program: reqgate }
          - { os: macos-15, target: x86_64-apple-darwin, program: reqgate }
          - { os: macos-15, target: aarch64-apple-darwin, program: reqgate }
          - { os: windows-2025, target: x86_64-pc-windows-msvc, program: reqgate.exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: ${{ matrix.program }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: The tag is the version in Cargo.toml
        run: grep -qF "version = \"${GITHUB_REF_NAME#v}\"" <(head -n 5 Cargo.toml)
      - name: Install musl
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >>"$GITHUB_ENV"
      - run: rustup target add "$TARGET"
      - run: cargo build --release --locked --target "$TARGET"
      - run: bash action/package.sh "target/$TARGET/release/$PROGRAM" "$TARGET" dist
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
