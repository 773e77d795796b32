//! What `--sandbox` adds to the start of an engine, and to a game between engines that take 1 ms a
//! move. Runs with and without it take turns, so that a noisy machine slows both alike.
//!
//! `cargo bench --bench sandbox`

#![expect(clippy::print_stdout, reason = "the figures are this program's result")]

#[path = "referee/instant.rs"]
mod instant;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const ROUNDS: usize = 15;
const PAIRS: u32 = 10;
const THINKING: Duration = Duration::from_millis(1);

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some("instant") => instant::serve(),
        Some("thinker") => think(),
        _ => compare(),
    }
}

fn think() {
    for line in std::io::stdin().lines() {
        let (start, line) = (Instant::now(), line.unwrap());
        let length = line.bytes().take_while(u8::is_ascii_digit).count();
        let (digit, _) = instant::choose(&line.as_bytes()[..length]);
        while start.elapsed() < THINKING {}
        println!("{}", char::from(digit));
    }
}

fn compare() {
    let (mut once, mut start, mut game) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let [free, confined] = [false, true].map(|sandbox| {
            // A run of one pair has what every run pays once.
            let beyond_one_pair = |engine, restart| {
                let short = seconds(engine, 1, restart, sandbox);
                (short, seconds(engine, 1 + PAIRS, restart, sandbox) - short)
            };
            let (short, restarts) = beyond_one_pair("instant", true);
            (short, restarts, beyond_one_pair("thinker", false).1)
        });
        once.push(1e3 * (confined.0 - free.0));
        // Two engines start for each of a pair's two games.
        start.push(1e3 * (confined.1 - free.1) / f64::from(4 * PAIRS));
        game.push(100.0 * (confined.2 / free.2 - 1.0));
    }
    println!("Added by the sandbox: median (and range) of {ROUNDS} rounds");
    println!("to a run of one pair, ms          {}", spread(once));
    println!("to a start and its game, ms       {}", spread(start));
    println!("to a game between 1 ms engines, % {}", spread(game));
}

fn spread(mut values: Vec<f64>) -> String {
    values.sort_by(f64::total_cmp);
    let (least, median, most) = (values[0], values[ROUNDS / 2], values[ROUNDS - 1]);
    format!("{median:.1} ({least:.1} to {most:.1})")
}

fn seconds(engine: &str, pairs: u32, restart: bool, sandbox: bool) -> f64 {
    let out = Path::new(env!("CARGO_TARGET_TMPDIR")).join("sandbox-bench");
    let this = std::env::current_exe().unwrap();
    let mut run = Command::new(env!("CARGO_BIN_EXE_fourney"));
    run.args(["run", "--concurrency", "1", "--pin"]);
    run.args(["a", "b"].map(|name| format!("{name}={this:?} {engine}")));
    run.arg(format!("--pairs={pairs}"));
    run.arg(format!("--set=*.restart={restart}"));
    run.args(sandbox.then_some("--sandbox"))
        .arg("--out")
        .arg(&out);
    let start = Instant::now();
    let output = run.stdout(Stdio::null()).output().unwrap();
    let elapsed = start.elapsed();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    assert!(!out.join("faults").exists(), "an engine forfeited");
    std::fs::remove_dir_all(out).unwrap();
    elapsed.as_secs_f64()
}
