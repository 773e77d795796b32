//! `fourney check`, on shell scripts that each make one mistake.

use serde_json::Value;

use crate::support::Sandbox;

/// Checks a script in which `move` prints a legal column for the request `$line`.
fn check(script: &str, arguments: &str, code: i32) -> Value {
    let sandbox = Sandbox::new();
    let prelude = r#"move() {
        case $line in ugi|uci) exit;; esac
        echo "$line" | "$FOURNEY" engine random "$@" || exit
    }"#;
    sandbox.script("bot", &format!("{prelude}\n{script}"));
    // A script can be late on a busy machine, which only the test of lateness may notice.
    let margin = if script.contains("budget=") {
        "25ms"
    } else {
        "5s"
    };
    let output = sandbox.fourney(&format!("check --json --margin {margin} {arguments}"));
    output.exits(code).json()
}

fn each_request(body: &str) -> String {
    format!("while read -r line; do {body}; done")
}

fn finding<'a>(result: &'a Value, key: &str, value: &str) -> &'a Value {
    let mut checks = result["checks"].as_array().unwrap().iter();
    let found = checks.find(|check| check[key] == value);
    found.unwrap_or_else(|| panic!("no {key} is {value}: {result:#}"))
}

/// Asserts that the first failure has `value` under `key`, and `advice` in its remedy.
#[track_caller]
fn fails(script: &str, arguments: &str, (key, value): (&str, &str), advice: &str) {
    let result = check(script, arguments, 1);
    let failure = finding(&result, "status", "fail");
    assert_eq!(failure[key], value, "{result:#}");
    let remedy = failure["remedy"].as_str().unwrap();
    assert!(remedy.contains(advice), "{result:#}");
}

#[test]
fn the_bundled_bots_pass_in_every_protocol() {
    for engine in [
        "builtin:greedy",
        "'ugi:builtin:alphabeta --depth 2'",
        "uci:builtin:random",
    ] {
        Sandbox::new()
            .fourney(&format!("check --margin 5s {engine}"))
            .exits(0)
            .prints("  deterministic")
            .prints(" passed");
    }
}

#[test]
fn a_slow_start_a_banner_comments_and_standard_error_are_fine() {
    let body = each_request(r##"echo "# hm"; echo hm >&2; printf '%s\r\n' "$(move)""##);
    let result = check(&format!("sleep 2.2; echo 'Bot 1.0'; {body}"), "./bot", 0);
    assert_eq!(result["deterministic"], true);
}

#[test]
fn names_output_that_is_not_flushed() {
    let script = r#"replies=$("$FOURNEY" engine random); echo "$replies""#;
    fails(script, "./bot", ("mistake", "not-flushed"), "flush");
}

#[test]
fn names_a_missing_line_break() {
    let script = each_request(r#"printf %s "$(move)""#);
    fails(&script, "./bot", ("mistake", "no-line-break"), "line break");
}

#[test]
fn names_columns_counted_from_zero() {
    let mistake = ("mistake", "counts-from-zero");
    fails(
        &each_request("echo $(($(move) - 1))"),
        "./bot",
        mistake,
        "add 1",
    );
    fails(&each_request("echo 0"), "./bot", mistake, "add 1");
    fails(
        &each_request("n=$((n + 1)); echo $((n % 50 ? 4 : 0))"),
        "./bot",
        mistake,
        "add 1",
    );
    let throughout = &each_request("move --notation 0-6");
    fails(throughout, "./bot", mistake, "--set notation=0-6");
    check(throughout, "./bot --set notation=0-6", 0);
}

#[test]
fn names_debugging_on_standard_output() {
    for body in [
        "echo thinking...; move",
        "move; echo done",
        "echo -35; move",
        r#"echo "I play $(move)""#,
    ] {
        let arguments = "./bot --set startup=5s";
        let mistake = ("mistake", "stray-output");
        fails(&each_request(body), arguments, mistake, "standard error");
    }
}

#[test]
fn names_the_wrong_protocol() {
    let mistake = ("mistake", "wrong-protocol");
    for protocol in ["ugi", "uci"] {
        let body =
            format!(r#"[ "$line" = {protocol} ] && echo {protocol}ok || echo Unknown command"#);
        fails(
            &each_request(&body),
            "./bot",
            mistake,
            &format!("{protocol}:./bot"),
        );
    }
    fails(&each_request("echo 4"), "uci:./bot", mistake, "line:./bot");
}

#[test]
fn names_a_kaggle_submission_run_as_a_program() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "agent.py",
        "def act(observation, configuration):\n    return 3\n",
    );
    sandbox
        .fourney("check 'true agent.py'")
        .exits(1)
        .prints("wrong protocol")
        .prints("kaggle:agent.py");
}

#[test]
fn names_the_wrong_notation() {
    let script = r#"exec "$FOURNEY" engine random --notation a-g"#;
    fails(
        script,
        "ugi:./bot",
        ("mistake", "wrong-notation"),
        "notation=a-g",
    );
}

#[test]
fn each_trial_catches_its_own_fault() {
    let repeat = r#"case $line in *new=1*|"$last"*) move;; *) exit 1;; esac; last=${line%% *}; last=${last#-}"#;
    for (body, trial, advice) in [
        (
            "case $line in -*) exit 1;; esac; move",
            "empty board",
            "`-`",
        ),
        ("echo 4", "full columns", "fewer than six"),
        (
            r#"game=${line%% *}; [ ${#game} = 1 ] && [ "$game" != - ] && exit 1; move"#,
            "both colours",
            "yellow",
        ),
        (repeat, "unrelated positions", "afresh"),
        (
            "case $line in *budget=100*) sleep 0.2;; esac; move",
            "budget",
            "--movetime",
        ),
        (
            "case $line in *clock=*) exit 1;; esac; move",
            "clock",
            "key=value",
        ),
    ] {
        fails(&each_request(body), "./bot", ("name", trial), advice);
    }
}

#[test]
fn an_engine_that_outlives_its_input_fails() {
    let script = r#""$FOURNEY" engine random; exec sleep 600"#;
    fails(script, "./bot", ("name", "quitting"), "loop");
}

#[test]
fn luck_of_its_own_is_reported_and_passes() {
    let result = check(r#"exec "$FOURNEY" engine random --seed $$"#, "./bot", 0);
    assert_eq!(result["deterministic"], false);
}

#[test]
fn a_crash_at_start_shows_standard_error_as_text() {
    let sandbox = Sandbox::new();
    sandbox.script("bot", r"printf 'no \033[2Jweights\n' >&2; exit 3");
    let output = sandbox.fourney("check ./bot").exits(1);
    let output = output.prints("exited with code 3").prints("weights");
    assert!(!output.stdout.contains('\x1b'));
}

#[test]
fn an_engine_is_not_named_after_its_interpreter() {
    let sandbox = Sandbox::new();
    sandbox.write("v2/bot.sh", "");
    for (arguments, name) in [
        ("'sh bot.sh' --set dir=v2", "bot"),
        ("'sh bot.sh' --set sh.dir=v2", "bot"),
        ("'sh -c true'", "sh -c true"),
        ("'mine=sh -c true'", "mine"),
    ] {
        let checked = sandbox.fourney(&format!("check --json {arguments}"));
        assert_eq!(checked.exits(1).json()["engine"], name);
    }
}

#[test]
fn only_the_first_move_of_a_game_may_take_the_time_of_first_move() {
    let sandbox = Sandbox::new();
    let limits = "--movetime 1ms --first-move 20s --margin 300ms --json";
    for (slow_on, status) in [("*budget=20000*", "pass"), ("??\\ *", "fail")] {
        let wait = format!(r#"case $line in {slow_on}) sleep 0.4;; esac"#);
        let answer = r#"echo "$line" | "$FOURNEY" engine random"#;
        sandbox.script(
            "bot",
            &format!("while read -r line; do {wait}; {answer}; done"),
        );
        let checkup = sandbox.fourney(&format!("check ./bot {limits}")).json();
        let mut checks = checkup["checks"].as_array().unwrap().iter();
        let budget = checks.find(|it| it["name"] == "budget").unwrap();
        assert_eq!(budget["status"], status, "{budget}");
    }
}

#[test]
fn the_budget_is_tried_in_positions_that_need_a_search() {
    let sandbox = Sandbox::new();
    // It searches for 600 ms where 2 ms are allowed, unless the position is trivial.
    let bot = r#"while read -r line; do
  case $line in ????\ *budget=2\ *) line="$line budget=600";; esac
  echo "$line" | "$FOURNEY" engine alphabeta
done"#;
    sandbox.script("bot", bot);
    sandbox
        .fourney("check ./bot --board 9x7 --steal --movetime 2ms --margin 300ms")
        .exits(1)
        .prints("was late in all of 4 games");
}
