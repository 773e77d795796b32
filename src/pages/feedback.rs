//! The page of one entry.

use std::io::{self, Write};

use askama::Template;

use super::labels::label;
use super::links::{Linked, linked};
use super::page::{BUDGET, Document, Figures};
use super::parts::{Card, Facts, Grid, Pre, Section, Sentences};
use super::{accuracy, assets, games};
use crate::analysis::feedback::{Fate, Feedback, Played, Scale};
use crate::analysis::replays::Replay;
use crate::model::Schedule;
use crate::report::jobs::advice::advice;
use crate::report::jobs::analysis::causes_explained;
use crate::report::{Table, feedback, words};
use crate::util::text::{count, printable_lines, thousands};

/// The last line of such a page, by which an earlier one is told from any other file.
pub const FEEDBACK_END: &str = "<!-- fourney feedback -->\n";

/// Links into the replay.
#[derive(Template)]
#[template(config = "src/pages/askama.toml", path = "moments.html")]
struct Moments<'a>(Vec<Moment<'a>>);

struct Moment<'a> {
    id: &'a str,
    ply: usize,
    words: String,
    log: Option<&'a str>,
}

pub fn write_feedback(feedback: &Feedback, out: &mut dyn Write) -> io::Result<()> {
    let (played, losses) = match &feedback.fate {
        Fate::Played(played) => (Some(&**played), &played.losses[..]),
        Fate::Excluded(_) => (None, &[][..]),
    };
    let opponents = played
        .iter()
        .flat_map(|it| &it.opponents)
        .map(|met| met.b.as_str());
    let names: Vec<_> = [feedback.name.as_str()]
        .into_iter()
        .chain(opponents)
        .collect();
    let (games, ids) = games::Games::chosen(&names, losses, carried(played), BUDGET)?;
    let sections = [
        match &feedback.fate {
            Fate::Played(played) => result(played),
            Fate::Excluded(excluded) => {
                let card =
                    Card::new("What went wrong", "").with(Pre("log", excluded.reason.clone()));
                let remedy = excluded.remedy.as_ref();
                let remedy = remedy.map(|it| {
                    Card::new("What to do", "")
                        .with(Pre("log", it.clone()))
                        .wide(true)
                });
                Section::new("Reason", [Some(card.wide(true)), remedy])
            }
        },
        played.and_then(|played| faults(played, &ids)),
        played.and_then(|played| mistakes(played, &ids)),
        build(feedback),
    ];
    let title = label(&feedback.name);
    let figures = Figures {
        title: &title,
        extent: match &feedback.run_name {
            Some(name) => format!("Feedback from {}", label(name)),
            None => "Feedback".into(),
        },
        verdict: None,
        has_settings: false,
        conclusion: Linked {
            text: feedback::result(&feedback.fate),
            address: None,
        },
        warnings: (played.into_iter().flat_map(feedback::warnings))
            .map(|(text, is_of_forfeits)| linked(text, is_of_forfeits.then_some("faults")))
            .collect(),
        sections: sections.into_iter().flatten().collect(),
    };
    let document = Document {
        title: &printable_lines(&title),
        figures: printable_lines(&figures.to_string()).into_owned(),
        games,
        settings: None,
        script: assets::Script::new(),
    };
    write!(out, "{document}\n{FEEDBACK_END}")
}

fn carried(played: Option<&Played>) -> String {
    let Some(played) = played.filter(|it| it.standing.record.games > 0) else {
        return "It has no game to replay.".into();
    };
    match (played.losses.len() as u64, played.standing.record.losses) {
        (_, 0) => "It lost no game.".into(),
        (shown, all) if shown == all => format!("The {} that it lost.", count(all, "game")),
        (shown, all) => format!(
            "{} of the {} that it lost.",
            thousands(shown),
            count(all, "game")
        ),
    }
}

fn result(played: &Played) -> Option<Section<'static>> {
    let (standing, record) = (&played.standing, played.standing.record);
    standing.score?;
    let placing = played.contest.as_ref().map(|(_, placing)| placing);
    // Against a panel, the rating alone would depend on the other entries.
    let is_panel = matches!(played.contest, Some((Schedule::Panel, _)));
    let scale = played.scale.filter(|_| !is_panel);
    let elo =
        scale.map(|scale| words::estimate(standing.shown, words::rating(scale == Scale::Anchor)));
    let time = standing.time.map(|time| {
        let [mean, longest] = words::move_times(time);
        format!("{mean} on average, and the longest {longest}")
    });
    let facts = [
        (
            "Points",
            placing.and_then(|it| Some(it.points?.to_string())),
        ),
        (
            "Opponents' points",
            placing.and_then(|it| Some(it.opponents_points?.to_string())),
        ),
        ("Score", standing.score.map(words::percent)),
        ("Wins", Some(thousands(record.wins))),
        ("Draws", Some(thousands(record.draws))),
        ("Losses", Some(thousands(record.losses))),
        (
            "Forfeits",
            Some(words::forfeits(&standing.forfeits_by_kind)),
        ),
        ("Elo", elo),
        ("Time per move", time),
        ("Limits", words::list(standing.limits.iter().cloned())),
        ("Book", words::list(played.books.iter().cloned())),
        (
            "Version of fourney",
            words::list(played.versions.iter().cloned()),
        ),
    ];

    let mut note = "The score counts a draw as half a win.".to_owned();
    if scale.is_some() {
        note += " Elo compares it with the other engines; the 95% interval is in brackets.";
    }
    Section::new(
        "Results",
        [
            Some(Card::new("All its games", note).with(Facts::known(facts))),
            Some(match feedback::rounds(played) {
                Some(rounds) => Card::new("Its matches", "").with(Grid(rounds)),
                None => Card::new("Its opponents", "").with(Grid(opponents(played))),
            }),
        ],
    )
}

fn opponents(played: &Played) -> Table {
    Table::of(&played.opponents)
        .names("Against", |met| &*met.b)
        .figures("Score", |met| met.score.map(words::percent))
        .figures("Wins", |met| met.record.wins)
        .figures("Draws", |met| met.record.draws)
        .figures("Losses", |met| met.record.losses)
        .build()
}

/// What `pick` finds in each loss, with the address of that game.
fn moments<'a>(
    played: &'a Played,
    ids: &'a [String],
    pick: impl Fn(&'a Replay) -> Option<(usize, String)>,
) -> Option<Moments<'a>> {
    let moments = played.losses.iter().zip(ids).filter_map(|(game, id)| {
        let (ply, words) = pick(game)?;
        let log = game.log.as_deref();
        Some(Moment {
            id,
            ply,
            words,
            log,
        })
    });
    Some(Moments(moments.collect())).filter(|it| !it.0.is_empty())
}

fn faults<'a>(played: &'a Played, ids: &'a [String]) -> Option<Section<'a>> {
    let moments = moments(played, ids, |game| {
        let fault = game.fault?.name();
        let cause = game.cause.as_deref().and_then(|it| it.lines().next());
        let words = cause.map_or_else(|| fault.to_owned(), |cause| format!("it {cause}"));
        Some((game.moves.len(), words))
    })?;
    let mut note =
        "Each has the last exchange with the referee, and the end of the program's standard error."
            .to_owned();
    if (moments.0.len() as u64) < played.standing.forfeits {
        note += &format!(
            " These are {} of {}.",
            moments.0.len(),
            thousands(played.standing.forfeits)
        );
    }
    Section::new(
        "Faults",
        [Some(
            Card::new("Forfeited games", note).with(moments).wide(true),
        )],
    )
}

fn mistakes<'a>(played: &'a Played, ids: &'a [String]) -> Option<Section<'a>> {
    let engine = played.accuracy.as_ref()?;
    let facts = accuracy::facts(engine);
    let note = "In the games that were analysed. A right move keeps the position's true value where another would have lost it. A forfeit counts as a wrong move.";
    let deciding = moments(played, ids, |game| {
        let played = game.graded.as_ref()?.deciding()?;
        let (ply, mistake) = (played.number, played.mistake.as_ref()?);
        let cause = mistake.cause_in_words().unwrap_or_default();
        Some((ply, format!("move {ply} {}. {cause}", mistake.in_words())))
    });
    Section::new(
        "Mistakes",
        [
            Some(
                Card::new("Why it lost", causes_explained().join(" "))
                    .with(Sentences(vec![advice(engine)]))
                    .wide(true),
            )
            .filter(|_| engine.losses.decided > 0),
            Some(Card::new("By a perfect player's measure", note).with(facts)),
            deciding.map(|it| Card::new("Where games were lost", "").with(it)),
        ],
    )
}

fn build(feedback: &Feedback) -> Option<Section<'_>> {
    let log = feedback.build_log.as_deref().map(str::trim_end);
    let log = log.filter(|log| !log.is_empty());
    let card = |log: &str| {
        Card::new("What its build printed", "")
            .with(Pre("log", log.into()))
            .wide(true)
    };
    Section::new("Build", [log.map(card)])
}
