//! The checked settings of a run, new or resumed.

use std::path::{Path, PathBuf};

use super::feedback::FeedbackOptions;
use super::gate::GitSource;
use super::refs::Refs;
use super::run::{RunKeys, RunOptions};
use super::setting::Setting;
use crate::error::{Error, Place, Result};
use crate::model::{MAX_GAMES, Plan, Shard};
use crate::openings::Book;
use crate::store::Run;
use crate::util::text::{count, thousands};

pub(super) const DEFAULT_PAIRS: u64 = 100;
/// A tuning's pairs times its parameters. Every value that is played stays in memory.
const MOST_TUNED_VALUES: u64 = 5_000_000;

/// Everything needed to play a run.
#[derive(Debug)]
pub struct RunConfig {
    pub plan: Plan,
    pub book: Book,
    pub shard: Option<Shard>,
    pub options: RunOptions,
    pub out: Option<PathBuf>,
    pub junit: Option<PathBuf>,
    pub feedback: Option<FeedbackOptions>,
    /// For a new gate from git. A stored plan has its commits already.
    pub git: Option<GitSource>,
    /// The same for the refs of a new run or league.
    pub refs: Refs,
    /// Where each engine's command was given; empty for a stored plan.
    pub places: Vec<Place>,
    /// Whether this is a gate that is capped at the size of its book, since no cap was given.
    pub has_cap_of_book: bool,
}

impl RunConfig {
    /// What a new run and a resumed one have in common.
    pub(super) fn new(mut plan: Plan, book: Book, keys: RunKeys) -> Result<Self> {
        keys.contest.apply(&mut plan)?;
        check_size(&plan)?;
        Ok(Self {
            plan,
            book,
            shard: keys.shard,
            options: keys.options,
            out: keys.out,
            junit: keys.junit,
            feedback: keys.feedback.finish()?,
            git: None,
            refs: keys.git,
            places: Vec::new(),
            has_cap_of_book: false,
        })
    }

    /// A gate that cannot use its book is capped like one that has none.
    pub fn settle_cap(&mut self) {
        if self.has_cap_of_book && self.plan.engines.iter().any(|it| it.needs_empty_board()) {
            self.plan.pairs = DEFAULT_PAIRS;
        }
    }

    /// The rest of a stored run, with `settings` over the options that it last had here.
    pub fn resuming(Run { dir, manifest }: Run, settings: &[Setting]) -> Result<Self> {
        if manifest.plan.league().is_some() {
            return Err(Error::new("this is the folder of a league")
                .in_file(&dir)
                .remedy("play it with `fourney league play`"));
        }
        let mut keys = RunKeys::default();
        // On the same machine, the remaining games get the conditions that the others had.
        if let Some(host) = manifest.last_host_if_this() {
            keys.options.concurrency = Some(host.concurrency);
            // Only the default pins more games than there are cores.
            let fits = host.concurrency * manifest.plan.threads() <= host.cores;
            keys.options.pin = (fits || !host.pin).then_some(host.pin);
        }
        let remembered = keys.options.concurrency.take();
        keys.apply(settings)?;
        let most = keys
            .options
            .max_loaded
            .map_or(usize::MAX, |processes| processes / 2);
        keys.options.concurrency = keys
            .options
            .concurrency
            .or(remembered.map(|games| games.min(most)));
        let mut plan = manifest.plan;
        (plan.rules.ensure_same(keys.rules.given()?)).map_err(|error| error.in_file(&dir))?;
        if plan.schedule.has_matches() && keys.pairs.is_some_and(|pairs| pairs != plan.pairs) {
            let error = Error::new(
                "longer matches could change who has met whom, so this run cannot be extended",
            );
            return Err(error
                .at_argument("--pairs")
                .remedy("start a new run with more pairs"));
        }
        plan.pairs = keys.pairs.unwrap_or(plan.pairs);
        // The plan is brought up to date, and the store refuses it if anything has changed.
        let book = Book::load(&plan.book.name, Path::new(""), plan.rules)?;
        plan.book = book.info.clone();
        (keys.shard, keys.out) = (manifest.shard, Some(dir));
        Self::new(plan, book, keys)
    }
}

pub(super) fn check_size(plan: &Plan) -> Result<()> {
    let parameters = plan.tune().map_or(0, |it| it.parameters.len() as u64);
    if plan.pairs * parameters > MOST_TUNED_VALUES {
        let most = thousands(MOST_TUNED_VALUES / parameters);
        let cause = format!(
            "a tuning of {} has at most {most} pairs",
            count(parameters, "parameter")
        );
        return Err(Error::new(cause).remedy("lower --pairs"));
    }
    let mut settled = plan.clone();
    settled.settle_rounds();
    let games = plan.games().max(settled.match_pairs().saturating_mul(2));
    if games > MAX_GAMES {
        return Err(Error::new(format!(
            "that makes {} games, above the limit of {}",
            thousands(games),
            thousands(MAX_GAMES)
        ))
        .remedy("lower --pairs"));
    }
    Ok(())
}
