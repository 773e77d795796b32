//! The library, from an executable that is not `fourney`.

use fourney::Tournament;

use crate::support::{FOURNEY, Sandbox};

#[test]
fn a_match_from_rust_is_the_match_that_the_command_plays() {
    let sandbox = Sandbox::new();
    let standings = Tournament::new()
        .engine("weak=builtin:random")
        .engine("builtin:alphabeta")
        .set("pairs", 10)
        .set_engine("alphabeta", "depth", 3)
        .bundled_bots(FOURNEY)
        .run(sandbox.path("rust"))
        .unwrap();
    let printed = sandbox.fourney("run weak=builtin:random builtin:alphabeta --pairs 10 --set alphabeta.depth=3 --out command --json").exits(0).json();
    assert_eq!(sandbox.games("rust"), sandbox.games("command"));
    assert_eq!(standings.conclusion(), printed["conclusion"]);
    let best = &standings.ratings()[0];
    assert_eq!(
        (best.name.as_str(), best.wins + best.draws + best.losses),
        ("alphabeta", standings.games())
    );
    assert_eq!(
        standings.to_json(),
        sandbox.fourney("report rust --format json").stdout
    );
}

#[test]
fn a_mistake_is_an_error_with_a_remedy() {
    let sandbox = Sandbox::new();
    let error = |tournament: Tournament| {
        tournament
            .engine("builtin:random")
            .engine("builtin:greedy")
            .run(sandbox.path("run"))
            .unwrap_err()
            .to_string()
    };
    assert!(error(Tournament::new().set("pair", 1)).contains("did you mean `pairs`?"));
    assert!(
        error(Tournament::new().bundled_bots("/nowhere/fourney"))
            .contains("needs the `fourney` executable")
    );
}
