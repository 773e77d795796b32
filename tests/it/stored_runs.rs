//! A run stored by any release opens, whole, in this one. `tests/data/runs` has one of each format
//! version; those folders never change.

use crate::support::{Sandbox, repo};

fn copy_of(version: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .program("cp")
            .arg("-R")
            .arg(repo("tests/data/runs").join(version))
            .arg("run")
            .status()
            .unwrap()
            .success()
    );
    sandbox
}

#[test]
fn version_1_gives_the_reports_that_it_gave() {
    let sandbox = copy_of("v1");
    let stored: serde_json::Value =
        serde_json::from_str(&sandbox.read("run/expected.json")).unwrap();
    let summary = sandbox.fourney("report run --format json").exits(0).json();
    for key in [
        "run_id",
        "games",
        "distinct_games",
        "results",
        "forfeits_by_kind",
    ] {
        assert_eq!(summary[key], stored[key], "{key}");
    }
    for (now, then) in summary["engines"]
        .as_array()
        .unwrap()
        .iter()
        .zip(stored["engines"].as_array().unwrap())
    {
        assert_eq!(
            [&now["name"], &now["wins"], &now["time"]],
            [&then["name"], &then["wins"], &then["time"]]
        );
        assert!(
            (now["elo"].as_f64().unwrap_or(0.0) - then["elo"].as_f64().unwrap_or(0.0)).abs() < 1e-6
        );
    }
    sandbox
        .fourney("report run --format html")
        .exits(0)
        .prints("Last exchange");
    sandbox.fourney("analyze run").exits(0);
}

/// This also holds the schedule, the books and the seeds to what they were.
#[test]
fn version_1_resumes_to_the_games_that_it_had() {
    let sandbox = copy_of("v1");
    let games = sandbox.games("run");
    let journal = sandbox.read("run/games.jsonl");
    let timed: String = journal
        .split_inclusive('\n')
        .filter(|line| line.contains("slow"))
        .collect();
    assert!(timed.len() < journal.len());
    sandbox.write("run/games.jsonl", timed);
    sandbox.fourney("resume run").exits(0);
    assert_eq!(sandbox.games("run"), games);
}

#[test]
fn a_later_version_asks_for_an_upgrade() {
    let sandbox = copy_of("v1");
    sandbox.write("run/run.json", r#"{"format_version": 999}"#);
    sandbox
        .fourney("report run")
        .exits(2)
        .says("upgrade fourney");
}
