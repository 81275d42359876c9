name: bicepx
description: Lint Bicep files with bicepx and annotate the pull request. Later steps find bicepx on the PATH.

inputs:
  paths:
    description: The files and folders to lint, one on each line. Leave it empty to install bicepx only.
    default: .
  warnings-as-errors:
    description: Whether a warning fails the step.
    default: "false"
  check-format:
    description: Whether a file that is not formatted fails the step.
    default: "false"
  check:
    description: Whether to look for parameters that make a deployment fail. A finding fails the step.
    default: "false"

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false

    - name: Build bicepx
      shell: bash
      run: |
        CGO_ENABLED=0 GOBIN="$RUNNER_TEMP/bicepx" go -C "$GITHUB_ACTION_PATH" install ./cmd/bicepx
        echo "$RUNNER_TEMP/bicepx" >>"$GITHUB_PATH"

    - name: Lint
      if: inputs.paths != ''
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        STRICT: ${{ inputs.warnings-as-errors }}
        CHECK: ${{ inputs.check }}
        CHECK_FORMAT: ${{ inputs.check-format }}
      run: |
        paths=()
        while IFS= read -r path; do
          if [[ -n $path ]]; then paths+=("$path"); fi
        done <<<"$PATHS"
        status=0
        bicepx lint --diagnostics-format github --warnings-as-errors="$STRICT" -- "${paths[@]}" || status=1
        if [[ $CHECK_FORMAT == true ]]; then
          bicepx format --check -- "${paths[@]}" || status=1
        fi
        if [[ $CHECK == true ]]; then
          bicepx check --format github -- "${paths[@]}" || status=1
        fi
        exit "$status"
