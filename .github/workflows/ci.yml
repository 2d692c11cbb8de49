# The parts of .ci/run that need no outside test sets, and the tests on real Windows and macOS.
name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  debian:
    runs-on: ubuntu-latest
    container: rust:1-bookworm
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: .ci/prepare-runner
      - run: .ci/packages
      - run: .ci/lint
      - run: .ci/test
      - run: .ci/web
      - run: .ci/package
      - run: .ci/test-packages
      - run: .ci/windows
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: target/packages

  others:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - run: .ci/test
        shell: bash
