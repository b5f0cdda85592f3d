# A tag such as v1.2.3 builds each package on its own system, and drafts a release of them.
# Started by hand, it only builds them.
name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read

jobs:
  linux:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    # The app needs a C library as new as the one it was built with, so this is an old one.
    container:
      image: buildpack-deps:bookworm
      options: --init
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Let git read the checkout, which the runner's user owns
        run: for folder in "$PWD" "$PWD/.git"; do git config --global --add safe.directory "$folder"; done
      - run: make test-install
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist

  macos:
    strategy:
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: make package-native install
      - name: Approve the demo with what was installed
        run: |
          codesign --verify --deep ~/Applications/Redline.app
          ~/Applications/Redline.app/Contents/MacOS/redline-app --version
          ~/.local/bin/redline demo "$RUNNER_TEMP/demo"
          ~/.local/bin/redline -C "$RUNNER_TEMP/demo" approve --all
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist

  windows:
    runs-on: windows-latest
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          path-type: inherit
          install: make
      - run: make package-windows
      - name: Approve the demo
        run: bin/redline demo "$RUNNER_TEMP/demo" && bin/redline -C "$RUNNER_TEMP/demo" approve --all
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: dist

  command-line:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: make package-cli
      - name: Check that the tag is the version in assets/assets.go
        if: github.ref_type == 'tag'
        run: test "$(bin/redline --version)" = "redline version ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: command-line
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: [linux, macos, windows, command-line]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: make checksums
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
