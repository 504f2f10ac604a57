name: clgauge performance gate
description: Builds your clgauge suite at two commits, and fails if a row got slower, wrong or lost.

inputs:
  build:
    description: A shell command that builds a checkout. find_package(clgauge) works in it.
    default: cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build
  suite:
    description: The path of the suite in a built checkout, such as build/example_perf.
    required: true
  baseline:
    description: The revision to compare with. For a pull request, the default is its base.
    default: HEAD^1
  flags:
    description: Flags of perf_gate run, then -- and the suite's flags. Quotes work as in a shell.
    default: ""

outputs:
  reports:
    description: The folder with gate.md, gate.xml, gate.json, baseline.json and candidate.json.
    value: ${{ steps.gate.outputs.reports }}

runs:
  using: composite
  steps:
    # clgauge needs GCC 16 and CMake 4.4. Where the runner's are older, conda-forge has them.
    - id: tools
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/action/steps" find_tools'

    - if: steps.tools.outputs.are_too_old
      uses: mamba-org/setup-micromamba@v3
      with:
        init-shell: none

    - if: steps.tools.outputs.are_too_old
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/action/steps" get_tools'

    - id: packages
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/action/steps" packages'

    - uses: actions/cache/restore@v6
      id: cache
      with:
        path: ${{ steps.packages.outputs.prefix }}
        key: ${{ steps.packages.outputs.key }}

    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/action/steps" install'

    # Saved now, since a gate that fails would keep it from being saved at the end of the job.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.packages.outputs.prefix }}
        key: ${{ steps.packages.outputs.key }}

    # The inputs travel as variables, so that none of them becomes part of a script.
    - id: gate
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/action/steps" gate'
      env:
        GATE_BUILD: ${{ inputs.build }}
        GATE_SUITE: ${{ inputs.suite }}
        GATE_BASELINE: ${{ inputs.baseline }}
        GATE_FLAGS: ${{ inputs.flags }}
