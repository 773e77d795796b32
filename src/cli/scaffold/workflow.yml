# Fails a pull request that makes the bot weaker.
name: strength
on: pull_request
permissions:
  contents: read
env:
  # Put here the git URL that you install fourney from. A repository variable will not do: a pull
  # request from a fork gets none.
  FOURNEY_GIT: ""

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the gate builds the base from git history
      - name: Install fourney
        run: cargo install --locked --git "${FOURNEY_GIT:?set it at the top of the workflow}" fourney
      # HEAD is the pull request merged into its target, so HEAD^1 is the target without it.
      # A depth, unlike a clock, gives the same games on a busy runner.
      - name: Play the change against its base
        run: >-
          fourney gate --base-ref HEAD^1 --depth 4 --max-time 15m --out results/gate
          {gate_arguments}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: strength-report
          path: results/gate
