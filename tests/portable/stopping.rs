//! However a run ends, nothing of it is left and it goes on to the same games.

use std::fs::{self, File};
use std::io::Write;

use libtest_mimic::Trial;

use crate::folder::{Folder, Running, until};
use crate::support::Output;
use crate::tests;

pub fn all() -> Vec<Trial> {
    tests![
        a_killed_run_resumes_to_the_same_games,
        an_interrupted_run_says_how_to_go_on,
        a_run_can_be_read_and_not_written_while_it_plays,
        no_engine_or_child_of_one_outlives_a_killed_referee,
    ]
}

const RUN: &str =
    "run './bot --act always wait-if-told' builtin:random --pairs 100 --timeout 1h --concurrency 2";
const JOURNAL: &str = "my run/games.jsonl";

/// A run that has some games, and whose engines then wait.
fn under_way(folder: &Folder) -> Running {
    let running = folder.start(&format!("{RUN} --out 'my run'"));
    until("there are games", || {
        fs::read(folder.path(JOURNAL)).is_ok_and(|journal| journal.contains(&b'\n'))
    });
    folder.write("wait", "");
    running
}

fn expect_the_same_games_after_a_resume(folder: &Folder) {
    folder.expect_no_actor();
    fs::remove_file(folder.path("wait")).unwrap();
    folder.fourney("resume 'my run'").exits(0);
    folder.fourney(&format!("{RUN} --out whole")).exits(0);
    assert_eq!(folder.games("my run"), folder.games("whole"));
    assert_eq!(folder.games("whole").len(), 200);
}

fn a_killed_run_resumes_to_the_same_games() {
    let folder = Folder::new();
    drop(under_way(&folder));
    let journal = File::options().append(true).open(folder.path(JOURNAL));
    journal.unwrap().write_all(br#"{"game":1"#).unwrap();
    expect_the_same_games_after_a_resume(&folder);
}

fn an_interrupted_run_says_how_to_go_on() {
    let folder = Folder::new();
    assert_eq!(under_way(&folder).interrupt(), Some(130));
    let name = if cfg!(windows) {
        "\"my run\""
    } else {
        "'my run'"
    };
    let said = folder.read("stderr");
    assert!(said.contains(&format!("fourney resume {name}")), "{said}");
    expect_the_same_games_after_a_resume(&folder);
}

fn a_run_can_be_read_and_not_written_while_it_plays() {
    let folder = Folder::new();
    let _running = under_way(&folder);
    let beside = |arguments| Output::from(folder.command(arguments).output().unwrap());
    beside("report 'my run'").exits(0).prints("random");
    beside("resume 'my run'").exits(2).says("holds its lock");
}

fn no_engine_or_child_of_one_outlives_a_killed_referee() {
    let folder = Folder::new();
    let running = folder.start("run './bot --act once leave-child' builtin:random --timeout 1h");
    until("the child runs", || folder.path("lingering").exists());
    assert!(folder.has_actor());
    drop(running);
    folder.expect_no_actor();
}
