//! Entries that cannot play, with and without `--keep-going`.

use serde_json::{Value, json};

use crate::support::Sandbox;

const FIELD: &str = "builtin:greedy ./missing ./dies builtin:random ./mute --set mute.startup=200ms --pairs 2 --out run";

fn field() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.script("dies", "echo 'SyntaxError: line 3' >&2; exit 1");
    sandbox.script("mute", "exec sleep 60");
    sandbox
}

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| row[key].clone())
        .collect()
}

#[test]
fn without_the_flag_every_broken_entry_is_named() {
    let sandbox = field();
    let refused = sandbox.fourney(&format!("run {FIELD}")).exits(2);
    refused
        .says("3 engines cannot play")
        .says("missing (start): there is no program")
        .says("SyntaxError: line 3")
        .says("mute (start): it gave no move")
        .says("--keep-going lets the others play");
    let refused = sandbox.fourney(&format!("run {}", FIELD.replace("./missing", "")));
    refused.exits(2).says("engine `dies`").says("engine `mute`");
    assert!(!sandbox.path("run").exists());
}

#[test]
fn broken_entries_are_left_out_and_stay_on_record() {
    let sandbox = field();
    let command = format!("run {FIELD} --keep-going --json --junit junit.xml");
    let played = sandbox
        .fourney(&command)
        .exits(0)
        .says("dies is left out")
        .json();
    let excluded = &played["excluded"];
    assert_eq!(column(excluded, "name"), json!(["missing", "dies", "mute"]));
    assert_eq!(
        column(excluded, "stage"),
        json!(["start", "start", "start"])
    );
    assert!(
        excluded[1]["reason"]
            .as_str()
            .unwrap()
            .contains("SyntaxError")
    );
    assert_eq!(
        (&played["games"], &played["finished"]),
        (&json!(4), &json!(true))
    );
    assert!(
        sandbox
            .read("junit.xml")
            .contains(r#"tests="5" failures="3""#)
    );
    assert!(
        sandbox
            .read("run/run.json")
            .contains(r#""format_version": 2"#)
    );
    assert!(sandbox.read("run/report.html").contains("SyntaxError"));
    sandbox
        .fourney("report run")
        .exits(0)
        .prints("Left out")
        .prints("SyntaxError");
    for again in [
        command.as_str(),
        "resume run --pairs 3 --json",
        "report run --json",
    ] {
        let again = sandbox.fourney(again).exits(0).json();
        assert_eq!(column(&again["excluded"], "name"), column(excluded, "name"));
    }
}

#[test]
fn an_entry_that_the_run_needs_is_not_left_out() {
    let sandbox = field();
    for (arguments, obstacle) in [
        ("./dies builtin:greedy", "too few would be left"),
        (
            "./dies builtin:greedy builtin:random --schedule gauntlet",
            "runs the gauntlet",
        ),
        (
            "./dies builtin:greedy builtin:random --anchor dies",
            "it is the anchor",
        ),
    ] {
        sandbox
            .fourney(&format!("run {arguments} --keep-going"))
            .exits(2)
            .says(obstacle);
    }
}

#[test]
fn an_entry_that_stops_starting_forfeits_and_the_rest_go_on() {
    let sandbox = Sandbox::new();
    sandbox.script(
        "fading",
        r#"echo >> starts; [ "$(wc -l < starts)" -le 3 ] || { echo 'no licence' >&2; exit 1; }
exec "$FOURNEY" engine greedy"#,
    );
    let command = "run ./fading builtin:greedy builtin:random --set fading.restart=true --pairs 5 --concurrency 1 --out run";
    sandbox.fourney(command).exits(2).says("no licence");
    let tried = sandbox.read("starts").len();

    let summary = sandbox
        .fourney("resume run --keep-going --json")
        .exits(0)
        .json();
    assert_eq!(
        (&summary["games"], &summary["excluded"]),
        (&json!(30), &json!([]))
    );
    assert_eq!(sandbox.read("starts").len(), tried + 3);
    let games = sandbox.journal("run");
    let forfeits: Vec<_> = games
        .iter()
        .filter(|game| game["ending"] == "crash")
        .collect();
    assert_eq!(forfeits.len(), 18);
    for game in forfeits {
        assert_ne!(game[game["result"].as_str().unwrap()], "fading");
        let log = sandbox.read(&format!("run/faults/game-{}.txt", game["game"]));
        assert!(log.contains("could not be started again") && log.contains("no licence"));
    }
}
