//! Fuzzes the parser that the variable PARSER names.

#![no_main]

use std::sync::LazyLock;

use fourney::fuzz;
use tempfile::TempDir;

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").unwrap_or_default());
static SCRATCH: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

libfuzzer_sys::fuzz_target!(|data: &[u8]| match PARSER.as_str() {
    "reply" => fuzz::reply(data),
    "moves" => fuzz::move_list(data),
    "time" => fuzz::time_control(data),
    "journal" => fuzz::journal(data, SCRATCH.path()),
    _ => panic!("set PARSER to reply, moves, time or journal"),
});
