name: suite

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  embedded:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
      - name: Install skillsim
        run: go install ./cmd/skillsim
      - run: skillsim run

  real:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        release: [1.19.5, 2.2.5]
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
      - name: Install skillsim
        run: go install ./cmd/skillsim
      - name: Install the sandbox
        run: |
          sudo apt-get update
          sudo apt-get install -y bubblewrap ripgrep
          # Ubuntu 24.04 withholds the user namespaces that bubblewrap needs.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Keep the release between runs
        uses: actions/cache@v4
        with:
          path: ~/.cache/skillsim
          key: skillsim-${{ runner.os }}-${{ runner.arch }}-opencode-${{ matrix.release }}
      - run: skillsim run --target "opencode@${{ matrix.release }}" --shard "${{ matrix.shard }}/4" --junit report.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: junit-${{ matrix.release }}-${{ matrix.shard }}
          path: report.xml
