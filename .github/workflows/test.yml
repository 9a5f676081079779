name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
      - uses: gradle/actions/setup-gradle@v5
        with:
          gradle-version: 9.3.1
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y openssh-server xvfb
      - run: .ci/run
      - uses: actions/upload-artifact@v6
        if: failure()
        with:
          name: failures-${{ matrix.system }}
          path: "**/test-results"
