//! Where the result of a run goes besides its folder: standard output, CI's page and the exit code.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use super::progress::Progress;
use super::serving::Port;
use super::{json_log, output};
use crate::cli::exit::Exit;
use crate::config::FeedbackOptions;
use crate::engine::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::events::Event;
use crate::jobs::Ended;
use crate::os::Interrupts;
use crate::report::{self, Format};
use crate::standings::{Summary, Verdict};
use crate::web::Watcher;

/// How a command that plays games shows them.
#[derive(clap::Args)]
#[command(mut_arg("port", |port| port.requires("watch")))]
pub struct ShowFlags {
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    /// Serve the report, live, to a browser on this machine
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub port: Port,
}

/// Does `play` with progress and Ctrl-C, shows its result, and says how to go on.
pub fn play(
    flags: &ShowFlags,
    play: impl FnOnce(&Context, &mut dyn FnMut(Event)) -> Result<Ended>,
) -> Result<Exit> {
    let context = Context::of_this_executable();
    let interrupts = Interrupts::install(context.cancel.clone())?;
    let interrupted = || interrupts.exit_code().map(Exit::Interrupted);
    let watcher = flags
        .watch
        .then(|| Watcher::start(Vec::new(), flags.port.port));
    let watcher = watcher.transpose()?;
    if let Some(Watcher { site, .. }) = &watcher {
        output::note(format_args!("Watch at {}", site.address));
    }
    let mut has_started = false;
    let ended = Progress::during("game", |on_event| {
        play(&context, &mut |event| {
            if let Event::Started(start) = &event {
                has_started = true;
                watcher.iter().for_each(|it| it.watch.follow(&start.dir));
            }
            on_event(event);
        })
    });
    if let Some(watcher) = watcher {
        // A run with no game left to play never starts.
        ended
            .iter()
            .for_each(|it| watcher.watch.follow(&it.run.dir));
        watcher.watch.flush_clients();
    }
    let ended = match ended {
        Err(error) if error.kind() == ErrorKind::Cancelled => return interrupted().ok_or(error),
        ended => ended?,
    };
    if !has_started && ended.summary.games > 0 {
        output::note("No game is left to play, so these are the stored results.");
    }
    let exit = show(&ended, flags.json)?;
    let Ended { run, summary, .. } = &ended;
    if !summary.finished {
        let feedback = ended.feedback.iter().map(FeedbackOptions::flags);
        let command: Vec<_> = [run.resume_command()].into_iter().chain(feedback).collect();
        output::note(format_args!("To play the rest: {}", command.join(" ")));
        return Ok(interrupted().unwrap_or(exit));
    }
    let book = run.manifest.plan.book.size;
    if let Some(gate) = &summary.gate
        && gate.verdict == Verdict::Inconclusive
        && run.manifest.shard.is_none()
        && gate.max_pairs < book
    {
        let pairs = book.min(2 * gate.max_pairs);
        output::note(format_args!(
            "To raise the cap: {} --pairs {pairs}",
            run.resume_command()
        ));
    }
    Ok(exit)
}

/// Prints the result, and returns the exit code that it stands for.
pub fn show(ended: &Ended, json: bool) -> Result<Exit> {
    let Ended { run, summary, .. } = ended;
    json_log::folder(&run.dir);
    append_step_summary(summary);
    let format = if json { Format::Json } else { Format::Text };
    output::stream(|out| report::write(summary, format, out))?;
    ended.written.clone()?;
    output::note(format_args!(
        "\nGames and report: {}",
        run.dir.join("report.html").display()
    ));
    ended.feedback.iter().for_each(mention_feedback);
    Ok(match summary.gate.as_ref().map(|gate| gate.verdict) {
        None | Some(Verdict::Pass) => Exit::Done,
        Some(Verdict::Fail) => Exit::Failed,
        Some(Verdict::Inconclusive) if summary.shard.is_some() && summary.finished => Exit::Done,
        Some(Verdict::Inconclusive) => Exit::Inconclusive,
        Some(Verdict::Void) => {
            let cause = "the test is void: the base forfeited too many games, and beating a broken \
                         opponent proves nothing";
            let faults = run.dir.join("faults");
            return Err(Error::new(cause).remedy(format!(
                "see {} for what it did, and mend it or give it more time",
                faults.display()
            )));
        }
    })
}

pub fn mention_feedback(options: &FeedbackOptions) {
    let dir = options.dir.display();
    output::note(format_args!("A page for each entry, and grades.csv: {dir}"));
}

fn append_step_summary(summary: &Summary) {
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return;
    };
    let text = report::render(summary, Format::Markdown);
    let file = File::options().create(true).append(true).open(&path);
    let appended = file.and_then(|mut file| file.write_all(text.as_bytes()));
    if let Err(error) = appended {
        output::warn(format_args!(
            "cannot append to GITHUB_STEP_SUMMARY, {}: {error}",
            Path::new(&path).display()
        ));
    }
}
