name: Performance gate

on: pull_request

permissions:
  contents: read

concurrency:
  group: perf-gate-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      # The checkout is the pull request merged into its base, so its first parent is the baseline.
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
          persist-credentials: false

      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none

      - name: Get GCC 16 and CMake 4.4
        id: tools
        run: .github/action/steps get_tools

      - name: Gate the pull request against its base
        env:
          TOOLS: ${{ steps.tools.outputs.bin }}
        run: >
          PATH="$TOOLS:$PATH"
          scripts/gate HEAD^1 --time_limit=10m+
          --markdown gate.md --junit gate.xml --json gate.json
          --save_baseline gate-baseline.json --save_candidate gate-candidate.json
          -- --benchmark_filter=/tuned/ --sizes=2^12,2^20,2^24

      - name: Show the verdicts
        if: ${{ !cancelled() && hashFiles('gate.md') != '' }}
        run: cat gate.md >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: perf-gate
          path: |
            gate.*
            gate-*.json
          if-no-files-found: ignore
