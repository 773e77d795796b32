# Fails a pull request that makes the bot weaker.
# Set the repository variable FOURNEY_GIT to the git URL that you install fourney from.
name: strength
on: pull_request
permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the gate builds the base from git history
      - name: Install fourney
        env:
          FOURNEY_GIT: ${{ vars.FOURNEY_GIT }}
        run: cargo install --locked --git "${FOURNEY_GIT:?set this repository variable}" fourney
      # A depth, unlike a clock, gives the same games on a busy runner.
      - name: Play the change against its base
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: >-
          fourney gate --base-ref "$BASE" --depth 4 --max-time 15m --out results/gate
          {gate_arguments}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: strength-report
          path: results/gate
