//! The line for each event of a job.

use std::fmt::{self, Display};

use itertools::Itertools;

use crate::events::{Event, Game, Notice, Progress, Start, Status};
use crate::game::clock::brief;
use crate::model::{Plan, Schedule};
use crate::report::warnings::time_loss_remedy;
use crate::report::words;
use crate::util::text::{count, printable, printable_lines, thousands};

impl Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Self::Building {
                engine,
                commit,
                uncommitted_files,
                command,
            } => {
                let changes = match *uncommitted_files as u64 {
                    0 => String::new(),
                    files => format!(" with {}", count(files, "uncommitted file")),
                };
                let build = command.as_ref().map_or(String::new(), |text| {
                    format!(", built by: {}", printable_lines(text))
                });
                return write!(
                    f,
                    "{} is commit {commit:.10}{changes}{build}",
                    printable(engine)
                );
            }
            Self::Submissions {
                entries,
                unconfined,
            } => {
                let entries = count(*entries as u64, "submission");
                match unconfined {
                    0 => format!("Preparing {entries} in the sandbox."),
                    _ => format!(
                        "Preparing {entries}. They are not confined, and have all your permissions."
                    ),
                }
            }
            Self::Freezing { engine, bytes } => format!(
                "Copying {} of {engine} into the league.",
                bytesize::ByteSize(*bytes).display().si()
            ),
            Self::Started(start) if start.manifest.plan.league().is_some() => {
                let playing = start
                    .manifest
                    .plan
                    .engines
                    .iter()
                    .filter(|engine| !engine.is_retired());
                format!(
                    "{} with {} so far: about {}, {} at a time",
                    count(playing.count() as u64, "engine"),
                    count(start.done, "game"),
                    count(start.total - start.done, "more game"),
                    start.concurrency
                )
            }
            Self::Started(start) if start.done > 0 => {
                let resuming = format!(
                    "Resuming {} after {}.",
                    start.dir.display(),
                    count(start.done, "game")
                );
                return write!(f, "{}\n{}", printable(&title(start)), printable(&resuming));
            }
            Self::Started(start) => title(start),
            Self::Game(Game(record)) => format!(
                "game {}: {} against {}, {}, {} ({})",
                record.game,
                record.players.red,
                record.players.yellow,
                record.moves,
                record.outcome.result(),
                record.outcome.ending()
            ),
            Self::Progress(progress) => format!(
                "{} of {} {}",
                thousands(progress.done),
                thousands(progress.total),
                score(progress)
            ),
            Self::Replaying { game } => {
                format!("The run was suspended or held up, so game {game} is played again.")
            }
            Self::SlowStart { engine, limit } => format!(
                "Waiting up to {} for the first answer of {engine}. Unless it is slow to load, it is stuck, \
                 does not flush its output or speaks another protocol; `fourney check` tells which.",
                brief(*limit)
            ),
            Self::OutOfTime { limit } => {
                format!("Stopping after the --max-time of {}.", brief(*limit))
            }
            Self::Notice(notice) => return notice.fmt(f),
        };
        f.write_str(&printable(text.trim_end()))
    }
}

impl Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Self::OldCandidate => {
                "the base comes first, so this tests whether old is as strong as new; \
                                   for the usual test, swap them"
                    .to_owned()
            }
            Self::NoSteal => {
                "no engine gets to steal, since the openings go past the second move; \
                              --openings all:1 or --openings none leaves the choice to them"
                    .to_owned()
            }
            Self::BookTitles { file, lines } => format!(
                "{}: skipped {} above the first move list; start a title with # to say so",
                file.display(),
                count(*lines, "line")
            ),
            Self::NoResponse {
                engine,
                parameters,
                positions,
                is_erratic,
            } => format!(
                "{engine} may ignore {}: in {}, {}; check that it reads {}",
                words::joined(parameters),
                count(*positions, "position"),
                match is_erratic {
                    true => "its moves varied by themselves, which hides any effect",
                    false => "the ends of the range changed no move",
                },
                if parameters.len() == 1 {
                    "that name"
                } else {
                    "those names"
                }
            ),
            Self::BookRepeats { file, openings } => format!(
                "{}: left out {} that an earlier line has",
                file.display(),
                count(*openings, "opening")
            ),
            Self::BookTranspositions { file, openings } => format!(
                "{}: an earlier line reaches the same position as {} by other moves; such lines count as \
                 separate evidence, so keep one of each",
                file.display(),
                count(*openings, "opening")
            ),
            Self::IgnoresBoard { engine, evidence } => format!(
                "{engine} follows the game by the last action alone, so its games begin on the empty board: \
                 it {evidence}"
            ),
            Self::BookUsedUp { openings, pairs } => format!(
                "the book is used up after {} of the {} a matchup and then repeats, which tells little if \
                 the engines are deterministic; a larger one for --openings avoids that",
                thousands(*openings),
                count(*pairs, "pair")
            ),
            Self::Crowded {
                needed,
                cores,
                fitting,
            } => format!(
                "the concurrency needs {} and there are {cores}, so engines will take time from each other; \
                 lower --concurrency to {fitting}, or limit by --nodes or --depth",
                count(*needed as u64, "core")
            ),
            Self::Lapse { engine, detail } => format!(
                "between games, {engine} {detail}; it gets a new process whenever that happens"
            ),
            Self::Forfeit {
                game,
                engine,
                fault,
                detail,
            } => format!(
                "game {game} is forfeited ({}): {engine} {detail}",
                fault.name()
            ),
            Self::TimeLosses { engine, cause } => format!(
                "{engine} keeps losing on time. {}",
                time_loss_remedy(*cause)
            ),
            Self::SetAside { engine, cause } => {
                format!("{engine} is set aside, and the others play on: {cause}")
            }
            Self::Excluded {
                engine,
                stage,
                cause,
            } => format!(
                "{engine} is left out, as it does not {}: {cause}",
                stage.name()
            ),
            Self::EmptySubmodule { path } => format!(
                "the submodule `{path}` stays empty, as it is in your tree; \
                 `git submodule update --init --recursive` fetches it"
            ),
            Self::LostSubmodule { path, commit } => format!(
                "commit {commit:.10} has a submodule `{path}` that was moved or removed since, and it stays \
                 empty; to fetch it, check that commit out once and run `git submodule update --init`"
            ),
            Self::NoBaseBot { commit } => format!(
                "the base, commit {commit:.10}, has no bot yet, so the candidate plays builtin:random instead"
            ),
            Self::Unobserved { engine, reason } => format!(
                "cannot see which files {engine} loads ({reason}); make sure that it takes its code from \
                 its working folder, and not from an installed copy"
            ),
            Self::ReadInOwnTree { engine, file } => format!(
                "`{file}` was read in your own tree while {engine} was built; unless that was your editor, \
                 the build takes it by an absolute path, and {engine} is not its commit's code"
            ),
            Self::UnreadAnalysis { file, lines } => format!(
                "{} has {} that cannot be read, so some games count as not graded; `fourney analyze` grades them again",
                file.display(),
                count(*lines, "line")
            ),
            Self::MendedAnalysis { lines } => format!(
                "removed {} from the stored analysis; what is missing is graded again",
                count(*lines, "damaged line")
            ),
            Self::UnstartedShard { dir } => format!("no shard has started in {}", dir.display()),
        };
        f.write_str(&printable(&text))
    }
}

/// The score so far, safe for a terminal; empty if there is none.
pub fn score(progress: &Progress) -> String {
    match &progress.status {
        None => String::new(),
        Some(Status::Widest { engine, half_width }) if *half_width < 1000.0 => {
            format!("widest: {} ±{half_width:.0} Elo", printable(engine))
        }
        Some(Status::Widest { engine, .. }) => format!("placing {}", printable(engine)),
        Some(Status::Values {
            values,
            is_checking,
        }) => {
            let mut words = values.iter().map(|(name, value)| format!("{name}={value}"));
            let verb = if *is_checking { "checking " } else { "" };
            format!("{verb}{}", printable(&words.join(" ")))
        }
        Some(Status::Score(score)) => words::score_line(score),
    }
}

/// The run in a line, so that a setting that went to the wrong place shows at once.
fn title(start: &Start) -> String {
    let plan = &start.manifest.plan;
    let field = match &plan.engines[..] {
        [first, second] => format!("{} against {}", first.name, second.name),
        engines => count(engines.len() as u64, "engine"),
    };
    let (mut who, about) = match (plan.tune(), plan.schedule) {
        (Some(tune), _) => {
            let ranges = words::joined(&tune.parameters);
            let who = format!("Tuning {} on {ranges}", tune.engine);
            (who, "with the check ")
        }
        (_, Schedule::Swiss) => {
            let rounds = count(plan.contest.rounds.unwrap_or(0), "round");
            (format!("{field} in a Swiss of {rounds}"), "")
        }
        (_, Schedule::Knockout) => (format!("{field} in a knockout"), "about "),
        (_, Schedule::Panel) => {
            let (panel, entries) = plan.engines.split_at(plan.contest.panel);
            let entries = count(entries.len() as u64, "engine");
            let panel = words::joined(panel.iter().map(|engine| &engine.name));
            (format!("{entries} against the panel of {panel}"), "")
        }
        _ => (field, plan.gate().map_or("", |_| "up to ")),
    };
    if !plan.rules.is_standard() {
        who += &format!(" ({})", plan.rules.in_words());
    }
    let mut games = count(start.total, "game");
    games.extend(start.manifest.shard.map(|it| format!(" of shard {it}")));
    let (book, limits, slots) = (&plan.book.name, limits(plan), start.concurrency);
    format!("{who}: {about}{games}, openings {book}, {limits}, {slots} at a time")
}

fn limits(Plan { engines, .. }: &Plan) -> String {
    let mut own = engines.iter().map(|it| it.limits.to_string());
    match own.all_equal_value() {
        Ok(shared) => shared,
        Err(_) if engines.len() > 4 => "limits that differ by engine".into(),
        Err(_) => (engines
            .iter()
            .map(|it| format!("{} at {}", it.name, it.limits)))
        .join("; "),
    }
}
