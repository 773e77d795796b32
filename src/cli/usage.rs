//! Help for the slips on a command line that clap cannot know the meaning of.

use clap::error::{ContextKind, ErrorKind};

use crate::cli::exit::Exit;
use crate::cli::ui::output;

/// Prints clap's help, version or complaint, with our advice where we have any.
pub fn explain(error: &clap::Error) -> Exit {
    // With the stream closed there is nowhere left to complain.
    let _ = error.print();
    let takes_engines = std::env::args_os().skip(1).any(|word| {
        ["run", "gate", "check", "grade", "play"]
            .iter()
            .any(|command| word == *command)
    });
    let argument = error
        .get(ContextKind::InvalidArg)
        .map(ToString::to_string)
        .unwrap_or_default();
    let advice = match error.kind() {
        _ if !takes_engines => None,
        ErrorKind::UnknownArgument if ["--games", "--rounds"].contains(&argument.as_str()) => {
            Some("--pairs N plays 2N games in each matchup")
        }
        ErrorKind::UnknownArgument | ErrorKind::ArgumentConflict => Some(
            "an engine with arguments of its own goes in quotes, as in \"python3 bot.py --fast\"",
        ),
        _ => None,
    };
    if let Some(advice) = advice {
        output::note(format_args!("\nhelp: {advice}"));
    }
    if error.use_stderr() {
        Exit::Error
    } else {
        Exit::Done
    }
}
