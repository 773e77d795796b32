//! Games from several runs and from CSV files, read as one collection with no game twice.

mod dedup;
mod programs;

use std::collections::HashSet;
use std::path::PathBuf;

use self::dedup::Seen;
use crate::error::{Error, Result};
use crate::results::import;
pub use crate::results::import::Headings;
use crate::results::replays::{Collector, Replays};
use crate::results::standings::{
    Duplicates, Entry, Summary, Tally, Unfinished, Warning, WarningKind,
};
use crate::storage::schema::{Anchor, Manifest};
use crate::storage::{JOURNAL, MANIFEST, Run};
use crate::util::{digest, sheet};

/// The fit takes time in the cube of this.
const MOST_ENGINES: usize = 1000;

/// What `fourney report` shows: the standings of runs and CSV files. `anchor` is `NAME[=ELO]`.
pub fn summarise(paths: &[PathBuf], anchor: Option<&str>) -> Result<Summary> {
    Sources::open(paths)?.summary(anchor)
}

enum Source {
    Run(Box<Run>),
    Csv(PathBuf),
}

/// What `fourney report` was pointed at.
pub struct Sources {
    sources: Vec<Source>,
    /// Files that were left out because an earlier one has the same bytes.
    copies: Vec<PathBuf>,
    headings: Headings,
}

impl Sources {
    /// A folder is a run, and so is its manifest or journal. Any other file is a CSV of games.
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        let (mut sources, mut copies, mut digests) = (Vec::new(), Vec::new(), HashSet::new());
        for path in paths {
            let is_unknown_folder = !path.exists() && path.extension().is_none();
            if path.is_dir()
                || path.ends_with(MANIFEST)
                || path.ends_with(JOURNAL)
                || is_unknown_folder
            {
                sources.push(Source::Run(Box::new(Run::open(path)?)));
            } else if paths.len() > 1
                && path.is_file()
                && !digests
                    .insert(digest::of_file(path).map_err(|error| sheet::unreadable(path, &error))?)
            {
                copies.push(path.clone());
            } else {
                sources.push(Source::Csv(path.clone()));
            }
        }
        Ok(Self {
            sources,
            copies,
            headings: Headings::default(),
        })
    }

    /// Reads every CSV file by these headings.
    pub fn with_headings(self, headings: Headings) -> Result<Self> {
        if !headings.is_empty() && self.runs().count() == self.sources.len() {
            let error = Error::new("no source is a CSV file").at_argument("--columns");
            return Err(error.remedy("leave the flag out: a run's folder needs none"));
        }
        Ok(Self { headings, ..self })
    }

    /// As [`summarise`].
    pub fn summary(&self, anchor: Option<&str>) -> Result<Summary> {
        self.summary_visiting(anchor, |_| {})
    }

    /// The sources that are runs.
    fn runs(&self) -> impl Iterator<Item = &Run> {
        self.sources.iter().filter_map(|source| match source {
            Source::Run(run) => Some(&**run),
            Source::Csv(_) => None,
        })
    }

    /// Streams the games, source by source, and returns what there is to warn of in pooling them.
    pub fn each_game<E: From<Error>>(
        &self,
        mut visit: impl FnMut(&Entry) -> Result<(), E>,
    ) -> Result<Vec<Warning>, E> {
        let (mut seen, mut unfinished) = (Seen::default(), Vec::new());
        let mut visit = |game: &Entry| {
            if seen.is_new(game) {
                visit(game)
            } else {
                Ok(())
            }
        };
        for source in &self.sources {
            match source {
                Source::Run(run) => {
                    let mut games = 0;
                    for record in run.games()? {
                        visit(&Entry::of(&run.manifest.run_id, &record?))?;
                        games += 1;
                    }
                    // A gate stops where it is decided.
                    if games < run.manifest.planned_games() && run.manifest.plan.gate.is_none() {
                        unfinished.push(run.dir.clone());
                    }
                }
                Source::Csv(path) => {
                    let mut games = import::Games::open(path, &self.headings)?;
                    while let Some(game) = games.next()? {
                        visit(&game.entry())?;
                    }
                }
            }
        }
        let unfinished = Warning::about(unfinished, |runs| {
            Warning::Unfinished(Unfinished::Pool(runs))
        });
        let copies = Warning::about(self.copies.clone(), |files| {
            Warning::DuplicateGames(Duplicates::Files(files))
        });
        Ok(programs::shared_names(self.runs())
            .chain(seen.warnings())
            .chain(copies)
            .chain(unfinished)
            .collect())
    }

    /// As [`summarise`], with what the HTML page shows besides, from one reading of the games.
    pub fn summary_and_replays(&self, anchor: Option<&str>) -> Result<(Summary, Replays)> {
        let mut replays = Collector::new(self.runs())?;
        let summary = self.summary_visiting(anchor, |game| replays.add(game))?;
        Ok((summary, replays.finish()))
    }

    /// Shards of one run are judged as that run. `visit` sees each game that counts.
    fn summary_visiting(
        &self,
        anchor: Option<&str>,
        mut visit: impl FnMut(&Entry),
    ) -> Result<Summary> {
        let mut tally = self
            .one_run()
            .map_or_else(Tally::pooled, |manifest| Tally::new(&manifest));
        tally.set_hosts(self.runs().map(|run| &run.manifest));
        for engine in self.runs().flat_map(|run| &run.manifest.plan.engines) {
            tally.enrol(&engine.name);
        }
        let warnings = self.each_game(|game| {
            tally.add_entry(game);
            visit(game);
            if tally.names().len() <= MOST_ENGINES {
                return Ok(());
            }
            let error = Error::new(format!(
                "the games have more than {MOST_ENGINES} different engines, which is the limit"
            ));
            Err(error.remedy(
                "pool fewer sources, and check that `red` and `yellow` hold engines' names",
            ))
        })?;

        let chosen = anchor
            .map(|text| {
                Anchor::find(text, tally.names()).map_err(|error| error.at_argument("--anchor"))
            })
            .transpose()?;
        if let Some(anchor) =
            chosen.or_else(|| self.runs().find_map(|run| run.manifest.plan.anchor.clone()))
        {
            tally.set_anchor(anchor);
        }
        let mut summary = tally.summary();
        for warning in warnings {
            let is_unfinished = warning.kind() == WarningKind::Unfinished;
            // The tally of a single run knows for itself what is missing.
            if !(is_unfinished && summary.run_id.is_some()) {
                summary.finished &= !is_unfinished;
                summary.warnings.push(warning);
            }
        }
        summary
            .warnings
            .extend(programs::similar_names(tally.names()));
        Ok(summary)
    }

    /// The manifest that covers every source, if they are all folders of the same run.
    fn one_run(&self) -> Option<Manifest> {
        let mut longest = self
            .runs()
            .max_by_key(|run| run.manifest.plan.pairs)?
            .manifest
            .clone();
        if self.runs().any(|run| run.manifest.shard != longest.shard) {
            longest.shard = None;
        }
        let parts = self
            .runs()
            .filter(|run| run.manifest.run_id == longest.run_id);
        (parts.count() == self.sources.len()).then_some(longest)
    }
}
