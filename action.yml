name: sitemapsmith
description: Build the sitemap, audit it against the site, and write what changed to the job's summary.
branding:
  icon: map
  color: green

inputs:
  source:
    description: The folder of the built site, or a running site's address. By default, the project's framework says.
    default: ""
  site:
    description: The site's public address. By default, the config file says. If that has several, run the action for each.
    default: ""
  baseline:
    description: A file of accepted findings, from "sitemapsmith audit --update-baseline". Every other finding fails.
    default: ""
  config:
    description: The config file, which can give any other option. By default, sitemapsmith.config.ts, .js, .mjs or .json.
    default: ""
  build:
    description: With "false", only audit the sitemap that is there.
    default: "true"
  fail-on-lost:
    description: With "true", fail when a URL that was listed now leads nowhere.
    default: "false"
  cache:
    description: With "false", do not keep the default branch's state in GitHub's cache.
    default: "true"
  working-directory:
    description: The project's folder. The other paths are relative to it.
    default: .

runs:
  using: composite
  steps:
    # The jobs of a matrix share one name, so the site tells their caches apart.
    - name: Restore the default branch's state
      if: inputs.build == 'true' && inputs.cache == 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ inputs.working-directory }}/.sitemapsmith
        key: sitemapsmith-${{ github.job }}-${{ inputs.site }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: sitemapsmith-${{ github.job }}-${{ inputs.site }}-

    # Inputs reach the script only through its environment, where no shell reads them.
    - name: Build and audit
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_SOURCE: ${{ inputs.source }}
        INPUT_SITE: ${{ inputs.site }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BUILD: ${{ inputs.build }}
        INPUT_FAIL_ON_LOST: ${{ inputs.fail-on-lost }}
      run: node "$GITHUB_ACTION_PATH/scripts/action.mjs"

    # A pull request saves nothing, so that each of its pushes is compared with the default branch.
    - name: Save the state
      if: >-
        !cancelled() && inputs.build == 'true' && inputs.cache == 'true' && github.event_name != 'pull_request_target' &&
        github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
      uses: actions/cache/save@v4
      with:
        path: ${{ inputs.working-directory }}/.sitemapsmith
        key: sitemapsmith-${{ github.job }}-${{ inputs.site }}-${{ github.run_id }}-${{ github.run_attempt }}
