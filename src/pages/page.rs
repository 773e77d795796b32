//! The page as a whole.

use std::io::{self, Write};

use askama::Template;

use super::labels::label;
use super::links::{self, Linked, Notice};
use super::parts::Section;
use super::{accuracy, assets, contest, games, play, settings, strength, tuning};
use crate::analysis::replays::Replays;
use crate::report::sections;
use crate::standings::{Summary, Verdict};
use crate::store::Run;
use crate::util::text::{count, printable_lines};

/// What the figures and the games may take together. With the style and the script, the file stays
/// under 5 MB.
pub const BUDGET: usize = 4_500_000;

#[derive(Template)]
#[template(config = "src/pages/askama.toml", path = "figures.html")]
pub struct Figures<'a> {
    pub title: &'a str,
    pub extent: String,
    pub verdict: Option<Verdict>,
    pub has_settings: bool,
    pub conclusion: Linked,
    pub warnings: Vec<Notice>,
    pub sections: Vec<Section<'a>>,
}

#[derive(Template)]
#[template(config = "src/pages/askama.toml", path = "page.html")]
pub struct Document<'a> {
    pub title: &'a str,
    pub figures: String,
    pub games: games::Games,
    pub settings: Option<Section<'a>>,
    pub script: assets::Script,
}

/// `summary` and `replays` are of the same games.
pub fn write(summary: &Summary, replays: &Replays, out: &mut dyn Write) -> io::Result<()> {
    let title = title(summary, &replays.runs);
    let figures = figures(&title, summary, replays);
    let settings = settings::section(summary, &replays.runs);
    let spent = figures.len()
        + settings
            .as_ref()
            .map_or(0, |section| section.to_string().len());
    let document = Document {
        title: &printable_lines(&title),
        figures,
        games: games::Games::new(summary, replays, BUDGET.saturating_sub(spent))?,
        settings,
        script: assets::Script::new(),
    };
    document.write_into(out)
}

/// The markup of all that stands above the games.
pub fn figures(title: &str, summary: &Summary, replays: &Replays) -> String {
    let sections = [
        contest::section(summary),
        tuning::section(summary),
        strength::section(summary),
        (replays.accuracy.as_ref()).and_then(|graded| accuracy::section(summary, graded)),
        play::section(summary),
    ];
    let figures = Figures {
        title,
        extent: match &summary.tuning {
            Some(_) => format!("Its check: {}", sections::extent(summary)),
            None => sections::extent(summary),
        },
        verdict: summary.gate.as_ref().map(|gate| gate.verdict),
        has_settings: !replays.runs.is_empty(),
        conclusion: links::conclusion(summary, &replays.choice),
        warnings: (summary.warnings.iter())
            .map(|warning| links::notice(warning, &replays.choice))
            .collect(),
        sections: sections.into_iter().flatten().collect(),
    };
    printable_lines(&figures.to_string()).into_owned()
}

pub fn title(summary: &Summary, runs: &[Run]) -> String {
    if let (None, Some(tuning)) = (&summary.name, &summary.tuning) {
        return label(&crate::report::tuning::title(tuning));
    }
    let kind = match runs {
        [run] if run.manifest.plan.league().is_some() => "league",
        _ => "tournament",
    };
    match (
        &summary.name,
        summary.matchups.as_slice(),
        summary.engines.len(),
    ) {
        (Some(name), ..) => label(name),
        (None, [matchup], 2) => format!("{} against {}", label(&matchup.a), label(&matchup.b)),
        (None, _, engines) => format!("A {kind} of {}", count(engines as u64, "engine")),
    }
}
