//! The pieces that requests and replies are made of in every protocol.

use std::str::FromStr;
use std::time::Duration;

pub fn split(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    line.split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
}

/// Some runtimes open their output with a byte-order mark.
pub fn without_mark(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)
}

pub fn parse<T: FromStr>(word: &[u8]) -> Option<T> {
    str::from_utf8(word).ok()?.parse().ok()
}

/// Appends `label` and the number, if there is one.
pub fn push(out: &mut Vec<u8>, label: &str, number: Option<u64>) {
    if let Some(number) = number {
        out.extend_from_slice(label.as_bytes());
        out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    }
}

pub fn millis(time: Duration) -> u64 {
    time.as_millis() as u64
}

/// Time to think in, never 0: many engines read that as no limit at all.
pub fn allowance(time: Duration) -> u64 {
    millis(time).max(1)
}
