# What needs a real IDE: compiling against it, and JetBrains' Plugin Verifier on the zip that users install.
name: Plugin

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        ide: ["2025.1", "2026.2"]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: |
            21
            25
      - uses: gradle/actions/setup-gradle@v5
        with:
          gradle-version: 9.3.1
      - run: npm run build:plugin
      - run: node scripts/jetbrains.mjs :jetbrains-plugin:official:classes verifyPlugin -PideVersion=${{ matrix.ide }}
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: plugin-${{ matrix.ide }}
          path: |
            jetbrains-plugin/build/distributions
            jetbrains-plugin/official/build/reports
