//! Playing a league toward its goal, and following its list of engines meanwhile.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::roster;
use crate::config::{LeagueOptions, RunOptions};
use crate::engine::{Context, Launcher};
use crate::error::{Error, ErrorKind, Result};
use crate::events::{Event, Notice};
use crate::jobs::outputs::{Ended, Outputs};
use crate::model::{Anchor, EngineSpec, Plan};
use crate::openings::Book;
use crate::os;
use crate::program::{identify, stage_member};
use crate::runner::{self, FailedStart, Job};
use crate::schedule::league::{LeagueScheduler, LeagueTarget};
use crate::standings::Summary;
use crate::store::{self, Freezer, Frozen, MANIFEST, Run, Stamp, Store};

/// The folder of the engines' working copies, while the league is played.
const WORK: &str = "work";
const LOOK_FOR_CHANGES: Duration = Duration::from_millis(250);
/// With `max-loaded`, two engines that have been loaded play at least so many pairs.
const HEAVY_MATCH: u64 = 8;

/// Plays until every engine that is not retired is rated as precisely as asked, that proves
/// impossible, or the pairs or the time are spent.
pub fn play(
    dir: &Path,
    options: &LeagueOptions,
    context: &Context,
    on_event: &mut dyn FnMut(Event),
) -> Result<Ended> {
    let league = roster::open(dir)?;
    Freezer::tidy(dir);
    let context = &context.for_job();
    let outputs = Outputs::prepare(options.junit.clone())?;
    let book = load_book(&league)?;
    if let Some(setting) = &options.anchor {
        store::amend(dir, |manifest| {
            let names: Vec<_> = manifest
                .plan
                .engines
                .iter()
                .map(|engine| &engine.name)
                .collect();
            manifest.plan.anchor = Some(setting.parse(|anchor| Anchor::find(anchor, &names))?);
            Ok(())
        })?;
    }
    let mut play = Play {
        options,
        book,
        context,
        start: Instant::now(),
        last_pair: None,
        set_aside: Vec::new(),
    };
    loop {
        let mut store = Store::take_up(dir)?;
        if let Some(summary) = play.until_it_changes(&mut store, on_event)? {
            return Ok(outputs.write(store.run(), summary));
        }
    }
}

fn load_book(league: &Run) -> Result<Book> {
    let stored = &league.manifest.plan.book;
    let book = Book::load(&stored.name, &league.dir, league.manifest.plan.rules)
        .ok()
        .filter(|book| book.info.sha256 == stored.sha256);
    book.ok_or_else(|| {
        Error::new("the league's book is missing or has changed")
            .in_file(&league.dir.join(&stored.name))
            .remedy("restore it from a copy")
            .of_kind(ErrorKind::Damaged)
    })
}

struct Play<'a> {
    options: &'a LeagueOptions,
    book: Book,
    context: &'a Context,
    start: Instant,
    /// Where the budget of pairs ends.
    last_pair: Option<u64>,
    /// By index, which an engine keeps for good.
    set_aside: Vec<usize>,
}

impl Play<'_> {
    /// `None` if engines were added or retired before the end.
    fn until_it_changes(
        &mut self,
        store: &mut Store,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<Option<Summary>> {
        let (dir, plan) = (store.run().dir.clone(), store.run().manifest.plan.clone());
        let decided = store.run().manifest.rounds.pairs();
        let goal = LeagueTarget {
            precision: self.options.precision,
            top: self.options.top,
            last_pair: *self
                .last_pair
                .get_or_insert(decided.saturating_add(self.options.pairs.unwrap_or(u64::MAX))),
            shortest_match: self.options.machine.max_loaded.map_or(1, |_| HEAVY_MATCH),
        };
        let _work = self.lay_out(&dir, store.engines_mut(), on_event)?;
        let apart = self.context.keeping_apart(&[], Some(&dir));
        let (launcher, stop) = (Launcher::new(&apart)?, self.context.cancel.child());
        let (mut pairing, mut changes) =
            (LeagueScheduler::new(&plan, goal), Changes::new(&dir, &plan));
        let retired = (0..plan.engines.len()).filter(|&index| plan.engines[index].is_retired());
        let limit = self.options.machine.max_time;
        let job = Job {
            store,
            book: &self.book,
            options: RunOptions {
                max_time: limit.map(|limit| limit.saturating_sub(self.start.elapsed())),
                ..self.options.machine
            },
            launcher: &launcher,
            cancel: &stop,
            scheduler: Some(&mut pairing),
            failed_start: FailedStart::SetAside,
            absent: retired.chain(self.set_aside.iter().copied()).collect(),
        };
        let mut is_out_of_time = false;
        let mut summary = runner::play(job, &mut |mut event| {
            match &mut event {
                Event::Progress(_) if changes.is_due() && changes.look() => stop.cancel(),
                Event::Notice(Notice::SetAside { engine, .. }) => self
                    .set_aside
                    .extend(plan.engines.iter().position(|it| it.name == *engine)),
                Event::OutOfTime { limit: shown } => {
                    (*shown, is_out_of_time) = (limit.unwrap_or(*shown), true)
                }
                _ => {}
            }
            on_event(event);
        })?;
        store.engines_mut().clone_from(&plan.engines);
        let is_stopped = is_out_of_time || self.context.cancel.is_cancelled();
        if !is_stopped && changes.look() {
            return Ok(None);
        }
        pairing.judge(&mut summary, &self.set_aside);
        summary.finished = !is_stopped;
        Ok(Some(summary))
    }

    /// Points each engine that plays at a working copy of its files.
    fn lay_out(
        &mut self,
        dir: &Path,
        engines: &mut [EngineSpec],
        on_event: &mut dyn FnMut(Event),
    ) -> Result<Work> {
        let real = os::real_path(dir).map_err(|error| Error::io("find the league", dir, &error))?;
        let work = Work::new(real.join(WORK));
        for (index, spec) in engines.iter_mut().enumerate() {
            if spec.is_retired() || self.set_aside.contains(&index) {
                continue;
            }
            stage_member(
                spec,
                &Frozen::of(dir),
                &work.0.join(index.to_string()),
                self.context,
            )?;
            if spec.builtin().is_some() {
                spec.launch.before_start()?;
                let mut now = spec.clone();
                identify(&mut now, self.context)?;
                if now.hashes != spec.hashes {
                    self.set_aside.push(index);
                    let cause =
                        "this release's bundled bot plays differently from the one that was rated"
                            .into();
                    on_event(
                        Notice::SetAside {
                            engine: now.name,
                            cause,
                        }
                        .into(),
                    );
                }
            }
        }
        Ok(work)
    }
}

/// A folder that is emptied at both ends of its life: a play that was killed leaves it full.
struct Work(PathBuf);

impl Work {
    fn new(path: PathBuf) -> Self {
        drop(Self(path.clone()));
        Self(path)
    }
}

impl Drop for Work {
    fn drop(&mut self) {
        let _ = os::remove_folder(&self.0);
    }
}

/// Notices when another process has changed the league's plan.
struct Changes<'a> {
    dir: &'a Path,
    plan: &'a Plan,
    version: Option<Stamp>,
    last_look: Instant,
    found: bool,
}

impl<'a> Changes<'a> {
    fn new(dir: &'a Path, plan: &'a Plan) -> Self {
        Self {
            dir,
            plan,
            version: None,
            last_look: Instant::now(),
            found: false,
        }
    }

    fn is_due(&self) -> bool {
        self.last_look.elapsed() > LOOK_FOR_CHANGES
    }

    fn look(&mut self) -> bool {
        self.last_look = Instant::now();
        let version = Stamp::of(&self.dir.join(MANIFEST));
        if self.version.replace(version) != Some(version) {
            self.found |= Run::open(self.dir).is_ok_and(|now| now.manifest.plan != *self.plan);
        }
        self.found
    }
}
