//! A run's events on standard error: a bar on a terminal, and in a log a line now and then.

use std::path::Path;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::cli::ui::output;
use crate::tournament::runner::Event;
use crate::util::text::{count, printable, thousands};

const FIRST_LINE: Duration = Duration::from_secs(5);
const SLOWEST_LINES: Duration = Duration::from_secs(60);

/// Shows events from a thread of its own, so that a blocked terminal holds up no game.
pub struct Progress {
    events: Option<SyncSender<Event>>,
    /// Disconnects when the thread has shown everything.
    shown: Receiver<()>,
}

impl Progress {
    pub fn start(title: String, dir: &Path) -> Self {
        let (events, receiver) = sync_channel(1024);
        let (showing, shown) = sync_channel(0);
        let mut screen = Screen {
            title,
            dir: dir.display().to_string(),
            bar: ProgressBar::hidden(),
            since: Instant::now(),
            next_line: FIRST_LINE,
            done_before: 0,
        };
        // Without a thread for it, a run is only quieter.
        let _ = thread::Builder::new()
            .name("progress".into())
            .spawn(move || {
                receiver.iter().for_each(|event| screen.show(event));
                screen.bar.finish_and_clear();
                drop(showing);
            });
        Self {
            events: Some(events),
            shown,
        }
    }

    /// Never waits: what a blocked terminal cannot take is dropped.
    pub fn show(&self, event: Event) {
        let _ = self.events.as_ref().map(|events| events.try_send(event));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.events = None;
        let _ = self.shown.recv_timeout(Duration::from_secs(2));
    }
}

struct Screen {
    title: String,
    dir: String,
    bar: ProgressBar,
    since: Instant,
    next_line: Duration,
    done_before: u64,
}

impl Screen {
    fn show(&mut self, event: Event) {
        match event {
            Event::Started {
                done,
                planned,
                slots,
            } => {
                output::note(printable(&format!("{}, {slots} at a time", self.title)));
                if done > 0 {
                    output::note(printable(&format!(
                        "Resuming {} after {}.",
                        self.dir,
                        count(done, "game")
                    )));
                }
                let style = ProgressStyle::with_template(
                    "{bar:20} {human_pos}/{human_len} {prefix} {wide_msg}",
                );
                self.bar =
                    ProgressBar::new(planned).with_style(style.expect("the template is sound"));
                (self.since, self.done_before) = (Instant::now(), done);
            }
            Event::Progress { done, score } => self.advance(done, score),
            Event::Warning(text) => self.bar.suspend(|| output::warn(printable(&text))),
            Event::Note(text) => self.bar.suspend(|| output::note(printable(&text))),
        }
    }

    fn advance(&mut self, done: u64, score: String) {
        let (elapsed, planned) = (self.since.elapsed(), self.bar.length().unwrap_or(0));
        let games_left_for_each_played =
            planned.saturating_sub(done) as f64 / (done - self.done_before) as f64;
        let left = Duration::try_from_secs_f64(elapsed.as_secs_f64() * games_left_for_each_played);
        let left = left
            .map(|left| format!("({:#} left)", HumanDuration(left)))
            .unwrap_or_default();
        if !self.bar.is_hidden() {
            self.bar.set_prefix(left);
            self.bar.set_message(score);
            self.bar.set_position(done);
        } else if elapsed >= self.next_line {
            self.next_line = elapsed + elapsed.min(SLOWEST_LINES);
            output::note(
                format!(
                    "{} of {} {left} {score}",
                    thousands(done),
                    count(planned, "game")
                )
                .trim_end(),
            );
        }
    }
}
