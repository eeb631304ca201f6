# Builds the archives that Linux cannot: those for macOS. `tools/release` makes the others.
name: Release for macOS

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  archive:
    strategy:
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.94.0 --profile minimal && rustup default 1.94.0
      - run: tools/release macos
      - name: Find planted passwords
        run: target/release/saltmine selftest --device cpu
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: target/dist
