//! Help for the slips on a command line that clap cannot know the meaning of.

use clap::error::{ContextKind, ErrorKind};

use super::exit::Exit;
use super::ui::{json_log, output};
use crate::error::Error;

/// Prints clap's help, version or complaint, with our advice where we have any.
pub fn explain(error: &clap::Error) -> Exit {
    if json_log::is_on() && error.use_stderr() {
        output::error(&as_ours(error));
        return Exit::Error;
    }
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

/// Clap's complaint, without its advice for a shell.
fn as_ours(error: &clap::Error) -> Error {
    let text = error.render().to_string();
    let cause = text.split("\n\n").next().unwrap_or_default();
    let nearest = [
        ContextKind::SuggestedArg,
        ContextKind::SuggestedValue,
        ContextKind::SuggestedSubcommand,
    ];
    let remedy = match nearest.into_iter().find_map(|kind| error.get(kind)) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => "`fourney help COMMAND` lists the arguments and flags of a command".to_owned(),
    };
    Error::new(cause.trim_start_matches("error: ").trim_end()).remedy(remedy)
}
