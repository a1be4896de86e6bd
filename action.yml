name: Evidence
description: Run the tests, judge them against a policy, and report on the pull request
branding: { icon: check-circle, color: green }

inputs:
  run:
    description: The bash command that runs the tests. Without it or `checks`, the artifacts `reports-*` are judged, each with its runner's `exit-code` file.
    default: ""
  reports:
    description: The reports, as files, folders or globs, one on each line. Artifacts are downloaded into the first.
    default: reports/
  checks:
    description: A checks file to run with `evidence run`, in place of `run` and `reports`.
    default: ""
  policy:
    description: The policies, one on each line. By default evidence.policy.yaml, else the built-in one.
    default: ""
  label:
    description: Reads labels from each test report's path, as in `reports-{os}-{shard}`.
    default: ""
  working-directory:
    description: The project's folder, which the other paths are from.
    default: .
  comment:
    description: Whether this job posts the comment, which needs `pull-requests` to be writable. If not, ci/publish can.
    default: "true"
  record:
    description: Whether to record the run, for ci/publish to push. By default, on the default branch and on a push to a protected one.
    default: ""
  upload:
    description: Whether to upload and download artifacts. GitHub Enterprise Server needs `false`.
    default: "true"
  job:
    description: The name that this job's history, comment and artifact go by. By default its id, its matrix values and its folder.
    default: ""
  signing-key:
    description: The text of a private key, to sign a receipt with.
    default: ""
  token:
    description: The token that fetches the base, looks up approvals and writes the comment.
    default: ${{ github.token }}
  args:
    description: More flags for `evidence`. Quotes keep words together, and nothing is expanded.
    default: ""

outputs:
  result:
    description: "`pass`, `review`, `fail` or `errored`. A run that could not be judged at all is `errored`."
    value: ${{ steps.judge.outputs.result || 'errored' }}
  exit-code:
    description: That of `evidence`, which the step ends with. It is 4 if the change needs review.
    value: ${{ steps.judge.outputs.exit-code }}
  directory:
    description: The folder with the verdicts, the receipts, the pack and the page.
    value: ${{ steps.judge.outputs.directory }}
  pack:
    description: The sealed pack, if there is one.
    value: ${{ steps.judge.outputs.pack }}
  html:
    description: The HTML report, if there is one.
    value: ${{ steps.judge.outputs.html }}

# No script below holds an expression: values reach the command as variables, so none can run in a shell.
runs:
  using: composite
  steps:
    - name: Look for Node 20.19 or later
      id: node
      shell: bash
      run: |
        if node -e 'const [major, minor] = process.versions.node.split("."); process.exit(major * 1000 + +minor < 20019 ? 1 : 0)'; then
          echo "found=true" >> "$GITHUB_OUTPUT"
        else
          echo "path=$PATH:" >> "$GITHUB_OUTPUT"
        fi

    - name: Install Node
      if: steps.node.outputs.found != 'true'
      uses: actions/setup-node@v7
      with:
        node-version: 24
        package-manager-cache: false

    - name: Build, unless this is a release
      shell: bash
      run: sh "$GITHUB_ACTION_PATH/ci/build.sh"

    - name: Fetch the base and the history
      id: prepare
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        EVIDENCE_JOB: ${{ inputs.job }}
        EVIDENCE_MATRIX: ${{ toJSON(matrix) }}
        EVIDENCE_REPORTS: ${{ inputs.reports }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: node "$GITHUB_ACTION_PATH/packages/cli/dist/bin.cjs" ci prepare

    - name: Restore the history
      if: steps.prepare.outputs.needs-cache == 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.prepare.outputs.cache }}
        key: evidence-history-${{ steps.prepare.outputs.name }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: evidence-history-${{ steps.prepare.outputs.name }}-

    # download-artifact gives a lone artifact no folder, and labels are read from the folder's name.
    - name: Upload a placeholder
      if: inputs.run == '' && inputs.checks == '' && inputs.upload != 'false'
      uses: actions/upload-artifact@v7
      continue-on-error: true
      with:
        name: reports-evidence-placeholder-${{ steps.prepare.outputs.name }}
        path: ${{ steps.prepare.outputs.placeholder }}
        retention-days: 1
        overwrite: true

    - name: Download the shards' reports
      if: inputs.run == '' && inputs.checks == '' && inputs.upload != 'false'
      uses: actions/download-artifact@v8
      with:
        pattern: reports-*
        path: ${{ steps.prepare.outputs.downloads }}

    - name: Run and judge
      id: judge
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        EVIDENCE_JOB: ${{ steps.prepare.outputs.job }}
        EVIDENCE_RUN: ${{ inputs.run }}
        EVIDENCE_REPORTS: ${{ inputs.reports }}
        EVIDENCE_CHECKS: ${{ inputs.checks }}
        EVIDENCE_POLICY: ${{ inputs.policy }}
        EVIDENCE_LABEL: ${{ inputs.label }}
        EVIDENCE_COMMENT: ${{ inputs.comment }}
        EVIDENCE_RECORD: ${{ inputs.record }}
        EVIDENCE_UPLOAD: ${{ inputs.upload }}
        EVIDENCE_ARGS: ${{ inputs.args }}
        EVIDENCE_SIGNING_KEY: ${{ inputs.signing-key }}
        GITHUB_TOKEN: ${{ inputs.token }}
        EVIDENCE_JOB_PATH: ${{ steps.node.outputs.path }}
      # If the job has an older Node, its tests still get that one.
      run: PATH=$EVIDENCE_JOB_PATH$PATH "$(command -v node)" "$GITHUB_ACTION_PATH/packages/cli/dist/bin.cjs" ci judge

    - name: Save the history
      if: ${{ !cancelled() && steps.judge.outputs.save-cache == 'true' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.prepare.outputs.cache }}
        key: evidence-history-${{ steps.prepare.outputs.name }}-${{ github.run_id }}-${{ github.run_attempt }}

    - name: Hand the runs or the comment over to ci/publish
      if: ${{ !cancelled() && steps.judge.outputs.directory != '' && inputs.upload != 'false' }}
      uses: actions/upload-artifact@v7
      continue-on-error: true # A full store does not change the verdict.
      with:
        name: evidence.handover-${{ steps.prepare.outputs.name }}
        path: ${{ steps.prepare.outputs.handover }}
        if-no-files-found: ignore
        retention-days: 1
        overwrite: true

    - name: Upload the pack and the page
      if: ${{ !cancelled() && steps.judge.outputs.directory != '' && inputs.upload != 'false' }}
      uses: actions/upload-artifact@v7
      continue-on-error: true
      with:
        name: evidence-${{ steps.prepare.outputs.name }}
        # A fixer's patch is not masked.
        path: |
          ${{ steps.judge.outputs.directory }}
          !${{ steps.judge.outputs.directory }}/**/fix.patch*
        if-no-files-found: ignore
        overwrite: true
