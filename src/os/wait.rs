//! Waiting for what gives no notice.

use std::thread::sleep;
use std::time::{Duration, Instant};

/// Polls `done`, soon at first, and says whether it came true within `patience`.
pub(super) fn wait_until(patience: Duration, mut done: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !done() {
        if start.elapsed() > patience {
            return false;
        }
        sleep((start.elapsed() / 4).clamp(Duration::from_micros(100), Duration::from_millis(10)));
    }
    true
}
