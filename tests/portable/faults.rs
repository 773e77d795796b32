//! Whatever an engine does wrong costs it that game, and nothing else.

use libtest_mimic::Trial;

use crate::folder::Folder;
use crate::tests;

pub fn all() -> Vec<Trial> {
    tests![
        a_crash_is_reported_with_its_code,
        a_child_that_holds_the_pipe_does_not_hide_a_crash,
        neither_silence_nor_a_flood_moves_the_deadline,
        what_is_no_move_forfeits,
        memory_is_limited_with_that_of_children,
        what_is_only_odd_costs_nothing,
        cpu_burnt_off_turn_is_reported,
    ]
}

const PAIR: &str = "--pairs 1 --openings none --concurrency 1 --out run";
/// It shows that a fault is noticed by itself, and not at the deadline.
const PATIENT: &str = "--timeout 1h";

#[track_caller]
fn expect_forfeit(misdeed: &str, flags: &str, ending: &str, detail: &str) {
    let folder = Folder::new();
    let run = format!("run 'bad=./bot --act once {misdeed}' builtin:greedy {PAIR} {flags}");
    folder.fourney(&run).exits(0);
    let [lost, sound] = &folder.journal("run")[..] else {
        panic!("there are not two games");
    };
    assert_eq!([&lost["ending"], &lost["result"]], [ending, "yellow"]);
    assert!(lost["detail"].as_str().unwrap().contains(detail), "{lost}");
    assert_eq!(sound["ending"], "four");
    assert!(folder.read("run/faults/game-1.txt").contains("last words"));
}

fn a_crash_is_reported_with_its_code() {
    expect_forfeit("exit", PATIENT, "crash", "exited with code 7");
    let abort = if cfg!(windows) { "code 0x" } else { "SIGABRT" };
    expect_forfeit("abort", PATIENT, "crash", abort);
}

fn a_child_that_holds_the_pipe_does_not_hide_a_crash() {
    expect_forfeit("exit-before-child", PATIENT, "crash", "code 7");
}

fn neither_silence_nor_a_flood_moves_the_deadline() {
    expect_forfeit("hang", "--set bad.movetime=2s", "timeout", "no move");
    expect_forfeit("comment", "--set bad.movetime=2s", "timeout", "allowed");
}

fn what_is_no_move_forfeits() {
    expect_forfeit("illegal", PATIENT, "illegal", "`8`");
    expect_forfeit("babble", PATIENT, "protocol", "`hello`");
}

fn memory_is_limited_with_that_of_children() {
    for misdeed in ["hoard", "hoard-in-child"] {
        let flags = "--timeout 60s --set bad.memory=150MB";
        expect_forfeit(misdeed, flags, "memory", "above its `memory` limit");
    }
}

fn what_is_only_odd_costs_nothing() {
    for habit in ["chatter", "write-nothing"] {
        let folder = Folder::new();
        let run = format!("run './bot --act always {habit}' builtin:greedy {PAIR} {PATIENT}");
        folder.fourney(&run).exits(0);
        let games = folder.games("run");
        assert!(games.len() == 2 && games.iter().all(|game| game.ends_with("four")));
    }
}

fn cpu_burnt_off_turn_is_reported() {
    let engines = "'busy=./bot --act always ponder' 'calm=./bot --act always dawdle'";
    let run = format!("run {engines} {PAIR} {PATIENT} --json");
    let summary = Folder::new().fourney(&run).exits(0).json();
    let burnt = |name: &str| {
        let mut engines = summary["engines"].as_array().unwrap().iter();
        let engine = engines.find(|engine| engine["name"] == name).unwrap();
        engine["off_turn"]["cpu_us"].as_u64().unwrap_or(0)
    };
    assert!(burnt("busy") > burnt("calm"), "{summary}");
}
