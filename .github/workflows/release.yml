# A tag such as v1.2.3 publishes that version. Started by hand, this only builds and tries the packages.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      # Ubuntu 24.04 keeps bubblewrap from making the user namespaces that the sandbox needs.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: sudo --preserve-env env "PATH=$PATH" .ci/run

  # A runtime and its class-data archives can be made only on the platform that they are for.
  package:
    strategy:
      matrix:
        include:
          - { platform: linux-x86_64, runner: ubuntu-24.04 }
          - { platform: linux-aarch64, runner: ubuntu-24.04-arm }
          - { platform: darwin-x86_64, runner: macos-15-intel }
          - { platform: darwin-aarch64, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
      # No other machine runs sandbox-exec.
      - if: runner.os == 'macOS'
        run: ./mvnw -B --no-transfer-progress -Dquick test "-Dtest=dev/midturn/tool/sandbox/**/*Test"
      - run: ./mvnw -B --no-transfer-progress package -Pdist -DskipTests "-Ddist.repository=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - run: .ci/try-packages
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: acp-agent/target/dist
          compression-level: 0

  publish:
    if: github.event_name == 'push'
    needs: [test, package]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: built
      - name: Gather the platforms, and check that the tag is their version
        run: |
          mkdir release
          cp built/*/*.tar.gz built/linux-x86_64/icon.svg release
          jq --slurp 'reduce .[] as $entry ({}; . * $entry)' built/*/agent.json >release/agent.json
          cd release
          jq --exit-status --arg tag "$GITHUB_REF_NAME" '"v" + .version == $tag' agent.json
          sha256sum -- *.tar.gz >SHA256SUMS
      - name: Release on GitHub
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" release/* --repo "$GITHUB_REPOSITORY" --verify-tag --notes "See CHANGELOG.md."
      # npm 11.5.1 and later trade the job's identity for a short-lived token, and add provenance.
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - name: Publish on npm, with the package that depends on the others last
        run: |
          for package in ./built/*/midturn-{linux,darwin}-*.tgz "./built/linux-x86_64/midturn-${GITHUB_REF_NAME#v}.tgz"; do
            npm publish --access public "$package"
          done
