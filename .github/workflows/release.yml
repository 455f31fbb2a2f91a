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

  wheel:
    strategy:
      matrix:
        # zig links against the old glibc that the tag promises. `runs` is whether this runner's
        # Python accepts the wheel.
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, tag: manylinux2014, runs: true }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, tag: manylinux2014, runs: true }
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl, tag: musllinux_1_2, runs: false }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, tag: musllinux_1_2, runs: false }
          - { os: macos-15, target: x86_64-apple-darwin, runs: false }
          - { os: macos-15, target: aarch64-apple-darwin, runs: true }
          - { os: windows-2025, target: x86_64-pc-windows-msvc, runs: true }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      TARGET: ${{ matrix.target }}
      TAG: ${{ matrix.tag }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install "maturin${TAG:+[zig]}==1.16.0"
      - run: rustup target add "$TARGET"
      - working-directory: packaging/wheel
        run: maturin build --release --target "$TARGET" --out ../../dist ${TAG:+--zig --compatibility "$TAG"}
      - name: The wheel installs, and its program checks the example
        if: matrix.runs
        run: |
          pip install --no-index --find-links dist reqgate
          reqgate check examples/toolshed
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.target }}
          path: dist

  publish:
    needs: [build, wheel]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - name: Name the commit, so that an Action pinned to it uses this release
        run: echo "$GITHUB_SHA" >dist/commit
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  # Off until PyPI lists this workflow and environment as a trusted publisher of `reqgate`.
  pypi:
    needs: publish
    if: vars.PUBLISH_TO_PYPI == 'true'
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: wheel-*
          path: dist
          merge-multiple: true
      - uses: pypa/gh-action-pypi-publish@release/v1
