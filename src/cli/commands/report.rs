//! `fourney report`: standings or games, rebuilt from journals and CSV files.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::ValueEnum;

use crate::cli::exit::Exit;
use crate::cli::flags::{ColumnFlags, FeedbackFlags, RuleFlags};
use crate::cli::ui::progress::Progress;
use crate::cli::ui::{output, results};
use crate::config::FeedbackOptions;
use crate::error::{Error, Result, WriteError};
use crate::game::Rules;
use crate::jobs::{self};
use crate::pool::{Selection, Sources};
use crate::report::{self, Format};
use crate::standings::{RatedGame, Warning};

const EXAMPLES: &str = "\
Examples:
  fourney report results/nightly
  fourney report results/monday results/tuesday --anchor greedy=1000
  fourney report results/* --exclude random --rename bot-2=bot
  fourney report results/class --feedback notes --hide-names
  fourney report games.csv --format json
  fourney report replays
  fourney report results/nightly --format html > report.html
  fourney report results/nightly --format pgn > games.pgn";

/// Rate the games of one or more runs, CSV files or Kaggle replays
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_args = RuleFlags::board_only)]
pub struct Args {
    /// A run's folder (the run may still be going), a CSV with red, yellow and result columns, or Kaggle's replays: a file or a folder
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// What to write to standard output
    #[arg(long, value_enum, default_value_t = Form::Text, ignore_case = true)]
    format: Form,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Fix this engine's rating, at 0 unless given, and rate the others against it
    #[arg(long, value_name = "NAME[=ELO]")]
    anchor: Option<String>,
    #[command(flatten)]
    columns: ColumnFlags,
    /// Leave out an engine and all its games; may be repeated
    #[arg(long, value_name = "NAME")]
    exclude: Vec<String>,
    /// Rate an engine under another name, which may be that of another; may be repeated
    #[arg(long, value_name = "OLD=NEW")]
    rename: Vec<String>,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    feedback: FeedbackFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    /// Tables for the terminal
    Text,
    /// Every figure
    Json,
    /// The rating list
    Csv,
    /// Tables for a pull request or a job summary
    #[value(alias = "md")]
    Markdown,
    /// A test result for a CI system
    Junit,
    /// One page with charts and a replay of the games
    Html,
    /// The games, for Ordo and BayesElo
    Pgn,
    /// The games, a row each
    GamesCsv,
}

pub fn run(args: Args) -> Result<Exit> {
    let feedback = FeedbackOptions::from_settings(&args.feedback.0)?;
    if feedback.is_some() && !args.rename.is_empty() {
        let error = Error::new("feedback goes by the names under which the entries' logs are kept");
        return Err(error
            .at_argument("--rename")
            .remedy("leave out --rename or --feedback"));
    }
    let selection = Selection {
        exclude: args.exclude,
        rename: args.rename,
    };
    let sources =
        &(args.columns.open(&args.sources, args.rules.given()?)?).with_selection(selection);
    let anchor = args.anchor.as_deref();
    if let Some(options) = &feedback {
        Progress::during("rating", |on_event| {
            jobs::write_feedback(sources, anchor, options, on_event)
        })?;
    }
    let summarise = |format| {
        let summary = Progress::during("rating", |on_event| sources.summary(anchor, on_event))?;
        // A CSV has no room for them.
        if format == Format::Csv {
            warn(&summary.warnings);
        }
        output::stream(|out| report::write(&summary, format, out))
    };
    match if args.json { Form::Json } else { args.format } {
        Form::Text => summarise(Format::Text),
        Form::Json => summarise(Format::Json),
        Form::Csv => summarise(Format::Csv),
        Form::Markdown => summarise(Format::Markdown),
        Form::Junit => summarise(Format::Junit),
        Form::Html => {
            let (summary, replays) = Progress::during("rating", |on_event| {
                sources.summary_and_replays(anchor, on_event)
            })?;
            replays.notice.iter().for_each(output::warn);
            output::stream(|out| crate::pages::write(&summary, &replays, out))
        }
        Form::Pgn => list_games(sources, |_| String::new(), report::write_pgn),
        Form::GamesCsv => list_games(sources, report::games_header, |game, out| {
            out.write_all(report::games_row(game).as_bytes())
        }),
    }?;
    feedback.iter().for_each(results::mention_feedback);
    Ok(Exit::Done)
}

fn list_games(
    sources: &Sources,
    header: fn(Rules) -> String,
    mut write: impl FnMut(&RatedGame, &mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    output::try_stream(|out| {
        // Only the first game tells the rules of a file.
        let mut header = Some(header);
        let mut begin = |rules, out: &mut dyn Write| match header.take() {
            Some(header) => out.write_all(header(rules).as_bytes()),
            None => Ok(()),
        };
        let warnings = sources.each_game(|game| {
            begin(game.rules, out)?;
            write(game, out).map_err(WriteError::from)
        })?;
        begin(Rules::STANDARD, out)?;
        warn(&warnings);
        Ok(())
    })
}

fn warn(warnings: &[Warning]) {
    warnings.iter().map(report::warning).for_each(output::warn);
}
