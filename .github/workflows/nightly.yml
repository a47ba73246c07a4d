name: nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:
    inputs:
      hours:
        description: Hours to spend on the claims and censuses
        default: "4.5"

permissions:
  contents: read
  actions: read

# Each night goes on from the last, so two never overlap.
concurrency:
  group: nightly

jobs:
  sweep:
    runs-on: ubuntu-latest
    timeout-minutes: 350
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/cache/restore@v4
        with:
          path: night
          key: night-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: night-
      # GitHub drops a cache after a week unused, or for room. An artifact stays for 90 days.
      - name: Take the folder from the last night that uploaded one
        if: hashFiles('night/ledger.sqlite') == ''
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          runs=$(gh run list --workflow nightly.yml --branch "$GITHUB_REF_NAME" --limit 100 \
            --json databaseId --jq '.[].databaseId')
          for run in $runs; do
            if gh run download "$run" --name night --dir night; then break; fi
          done
      - name: Climb every ladder
        timeout-minutes: 335
        env:
          HOURS: ${{ inputs.hours || '4.5' }}
        run: scripts/run verify nightly --out night --hours "$HOURS"
      - name: Show the summary
        if: always() && hashFiles('night/summary.md') != ''
        run: cat night/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/save@v4
        if: always() && hashFiles('night/ledger.sqlite') != ''
        with:
          path: night
          key: night-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: always() && hashFiles('night/ledger.sqlite') != ''
        with:
          name: night
          path: night
          overwrite: true
          retention-days: 90

  agreement:
    runs-on: ubuntu-latest
    timeout-minutes: 350
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Compare with the brute-force oracle
        run: scripts/run python scripts/agreement.py --trials 10000
