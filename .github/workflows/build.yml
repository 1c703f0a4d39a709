name: Test and build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-24.04, bundle: deb }
          - { system: windows-latest, bundle: windows }
          - { system: macos-latest, bundle: folder }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt

      - name: Run every check, and build the .deb
        if: runner.os == 'Linux'
        run: bash .ci/run

      - name: Test
        if: runner.os != 'Linux'
        env:
          CI: "" # lets the tests that need Xvfb or a PostgreSQL server skip
        run: python installer/start.py test
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - name: Build
        if: runner.os != 'Linux'
        run: python installer/start.py build ${{ matrix.bundle }}
      - name: Pack the source that goes with the bundle
        run: python installer/start.py build sources

      - uses: actions/upload-artifact@v4
        with:
          name: runtwice-${{ matrix.system }}
          path: dist/
          if-no-files-found: error
