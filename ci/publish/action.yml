name: Evidence publish
description: After a push, add the gate's runs to the history. For a pull request, post the gate's comment.

inputs:
  token:
    description: It needs `contents` to be writable after a push, and `pull-requests` for a comment. A `workflow_run` must also read `actions`.
    default: ${{ github.token }}

# This job holds a token that can write, so it checks out nothing.
runs:
  using: composite
  steps:
    - name: Download what the gate left
      uses: actions/download-artifact@v8
      with:
        pattern: evidence.handover-*
        merge-multiple: true
        path: ${{ runner.temp }}/evidence-handover
        # Only another run's artifacts take a token.
        run-id: ${{ github.event.workflow_run.id || github.run_id }}
        github-token: ${{ github.event.workflow_run && inputs.token || '' }}

    - name: Install Node
      uses: actions/setup-node@v7
      with:
        node-version: 24
        package-manager-cache: false

    - name: Build, unless this is a release
      shell: bash
      run: sh "$GITHUB_ACTION_PATH/../build.sh"

    - name: Publish
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
      run: node "$GITHUB_ACTION_PATH/../../packages/cli/dist/bin.cjs" ci publish
