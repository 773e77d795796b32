//! The report as one HTML file.
//!
//! The figures are plain markup, which reads without the script. The script only lists and replays
//! the games, from JSON in the page.

mod accuracy;
mod assets;
mod charts;
mod crosstable;
mod game;
mod games;
mod parts;
mod play;
mod sample;
mod scale;
mod settings;
mod strength;

use std::io::{self, Write};

use askama::Template;

use self::parts::Section;
use self::sample::Sample;
use super::sections;
use crate::error::Result;
use crate::results::analysis::{self, Analysis};
use crate::results::standings::{Entry, Summary, Verdict};
use crate::storage::Run;
use crate::util::text::{count, printable_lines, shorten, thousands};

/// What the figures and the games may take together. With the style and the script, the file stays
/// under 5 MB.
const BUDGET: usize = 4_500_000;

/// Charts and the crosstable show this many engines from the top.
const CHARTED_ENGINES: usize = 100;

/// A page in the making: it sees every game once, and keeps what it will show.
pub struct Page<'a> {
    runs: Vec<&'a Run>,
    graded: Option<(Analysis, analysis::Summary)>,
    sample: Sample,
}

#[derive(Template)]
#[template(config = "src/report/html/askama.toml", path = "figures.html")]
struct Figures<'a> {
    title: &'a str,
    extent: String,
    verdict: Option<Verdict>,
    has_settings: bool,
    summary: &'a Summary,
    sections: Vec<Section<'a>>,
}

#[derive(Template)]
#[template(config = "src/report/html/askama.toml", path = "page.html")]
struct Document<'a> {
    title: &'a str,
    figures: String,
    games: games::Games,
    settings: Option<Section<'a>>,
    script: assets::Script,
}

impl<'a> Page<'a> {
    /// `runs` are the folders among the sources, which hold settings, analyses and the logs of
    /// forfeits.
    pub fn new(runs: impl IntoIterator<Item = &'a Run>) -> Result<Self> {
        let runs: Vec<_> = runs.into_iter().collect();
        let graded = match runs[..] {
            [run] => Analysis::read(run)?
                .map(|analysis| (analysis, analysis::Summary::new(&run.manifest.plan))),
            _ => None,
        };
        Ok(Self {
            runs,
            graded,
            sample: Sample::default(),
        })
    }

    pub fn add(&mut self, game: &Entry) {
        if let (Some((analysis, summary)), Some(record)) = (&mut self.graded, game.record)
            && let Some(graded) = analysis.of(record)
        {
            summary.add(record, &graded);
        }
        self.sample
            .add(game, self.graded.as_ref().map(|(analysis, _)| analysis));
    }

    /// `summary` is that of the games that were added.
    pub fn write(self, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
        let (analysis, accuracy) = self.graded.unzip();
        let title = title(summary);
        let sections = [
            strength::section(summary),
            accuracy.and_then(|accuracy| accuracy::section(summary, &accuracy)),
            play::section(summary),
        ];
        let figures = Figures {
            title: &title,
            extent: sections::extent(summary),
            verdict: summary.gate.as_ref().map(|gate| gate.verdict),
            has_settings: !self.runs.is_empty(),
            summary,
            sections: sections.into_iter().flatten().collect(),
        };
        let figures = printable_lines(&figures.to_string()).into_owned();
        let settings = settings::section(summary, &self.runs);
        let spent = figures.len()
            + settings
                .as_ref()
                .map_or(0, |section| section.to_string().len());
        let choice = self.sample.finish(analysis.as_ref());
        let document = Document {
            title: &printable_lines(&title),
            figures,
            games: games::Games::new(summary, &self.runs, &choice, BUDGET.saturating_sub(spent))?,
            settings,
            script: assets::Script::new(),
        };
        document.write_into(out)
    }
}

fn title(summary: &Summary) -> String {
    match (
        &summary.name,
        summary.matchups.as_slice(),
        summary.engines.len(),
    ) {
        (Some(name), ..) => label(name),
        (None, [matchup], 2) => format!("{} against {}", label(&matchup.a), label(&matchup.b)),
        (None, _, engines) => format!("A tournament of {}", count(engines as u64, "engine")),
    }
}

/// What a note has to add if its chart leaves engines out.
fn cut_note(summary: &Summary) -> String {
    match summary.engines.len() {
        ..=CHARTED_ENGINES => String::new(),
        all => format!(
            " These are the first {CHARTED_ENGINES} of {} engines.",
            thousands(all as u64)
        ),
    }
}

/// A name as the page shows it. Imported names may be of any length.
fn label(name: &str) -> String {
    shorten(name, 80).into_owned()
}

#[cfg(test)]
mod tests;
