name: strata
description: Checks a project's settings, and fails a pull request that loosens them.
branding:
  icon: layers
  color: blue

inputs:
  app:
    description: The built-in app whose settings are checked.
    default: claude
  manifest:
    description: The manifest of an app of your own, in place of app.
    default: ""
  directory:
    description: The project's folder.
    default: .
  like:
    description: The release of the app to follow; the newest known if empty.
    default: ""
  root:
    description: A folder that stands for the system's root, with the policy in it.
    default: ""
  deny:
    description: The least finding that fails the check, which is errors, warnings or notes.
    default: errors
  base:
    description: The revision to compare with. If empty, nothing is compared.
    default: ${{ github.event.pull_request.base.sha }}
  fail-on:
    description: Which changes fail the job, which is loosens or nothing.
    default: loosens
  expectations:
    description: A file for `strata test`.
    default: ""
  strata:
    description: The strata program to run. If empty, it is built from this action's source.
    default: ""

runs:
  using: composite
  steps:
    - name: Run strata
      shell: bash
      env:
        INPUT_APP: ${{ inputs.app }}
        INPUT_MANIFEST: ${{ inputs.manifest }}
        INPUT_DIRECTORY: ${{ inputs.directory }}
        INPUT_LIKE: ${{ inputs.like }}
        INPUT_ROOT: ${{ inputs.root }}
        INPUT_DENY: ${{ inputs.deny }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_EXPECTATIONS: ${{ inputs.expectations }}
        INPUT_STRATA: ${{ inputs.strata }}
      run: bash "$GITHUB_ACTION_PATH/.github/action.sh"
