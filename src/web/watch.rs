//! Keeps pages up with a run. The run's folder is looked at only while a page is asking.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use serde::Deserialize;

use super::server::Response;
use crate::analysis::replays::{Replay, fault_log};
use crate::error::{Error, Result};
use crate::pages::live::{self, Update, View};
use crate::pool::{Follower, Snapshot};
use crate::store::{FolderChange, Run};
use crate::util::lock::lock;

/// The shortest rest between two looks at the folder.
const REST: Duration = Duration::from_millis(300);
/// How long a request waits for news. A browser has few connections for all its pages.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
const STEP: Duration = Duration::from_millis(50);
/// A page that has not asked for this long is taken to be closed.
const ABSENCE: Duration = Duration::from_secs(3);
const LONGEST_FLUSH: Duration = Duration::from_secs(15);
const MOST_PAGES: usize = 64;

/// What a page has, as it sends it back.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Asking {
    page: u64,
    view: View,
    version: u64,
}

#[derive(Default)]
pub struct Watch {
    /// The folder of a run that started after the server did.
    late_folder: OnceLock<PathBuf>,
    source: Mutex<WatchedRuns>,
    latest: Mutex<Arc<Edition>>,
    /// When each page last asked, and the version that it had.
    pages: Mutex<HashMap<u64, (Instant, u64)>>,
}

#[derive(Default)]
struct WatchedRuns {
    follower: Option<Follower>,
    next_look: Option<Instant>,
}

/// What pages are told, until the next change.
#[derive(Clone, Default)]
struct Edition {
    version: u64,
    /// A page whose version is not from this one on gets every game again.
    first_version: u64,
    snapshot: Option<Arc<Snapshot>>,
    /// The version that brought each game that is carried.
    games: HashMap<u64, u64>,
    problem: Option<String>,
}

impl Watch {
    /// Fails if there are `places` and they hold no run. Versions count up from `version`, which has
    /// to differ from those of an earlier server.
    pub fn new(places: Vec<PathBuf>, version: u64) -> Result<Self> {
        let first = Edition {
            version,
            first_version: version,
            ..Edition::default()
        };
        let watch = Self::default();
        *lock(&watch.latest) = Arc::new(first);
        if !places.is_empty() {
            lock(&watch.source).follower = Some(Follower::open(places)?);
        }
        Ok(watch)
    }

    /// Names the folder of a run that is starting. It never blocks, and only the first call counts.
    pub fn follow(&self, dir: &Path) {
        self.late_folder.get_or_init(|| dir.to_owned());
    }

    pub fn page(&self, view: View) -> Response {
        let edition = self.edition(false);
        Response::page(live::page(
            view,
            edition.snapshot.as_deref(),
            edition.update(view, 0),
        ))
    }

    /// Answers with an update, or with `null` if nothing changes for a while.
    pub fn news(&self, asking: Asking) -> Response {
        let (page, view, version) = (asking.page, asking.view, asking.version);
        let start = Instant::now();
        loop {
            self.note(page, version);
            let edition = self.edition(false);
            if edition.version != version {
                let update = edition.update(view, version);
                self.note(page, version);
                return Response::json(&update);
            }
            if start.elapsed() >= LONGEST_WAIT {
                return Response::json(&());
            }
            thread::sleep(STEP);
        }
    }

    /// The run as pages have last been told of it.
    pub fn run(&self) -> Option<Run> {
        let known = lock(&self.latest).snapshot.clone();
        let snapshot = known.or_else(|| self.edition(false).snapshot.clone())?;
        Some(Run {
            dir: snapshot.replays.runs[0].dir.clone(),
            manifest: snapshot.manifest.clone(),
        })
    }

    /// Waits until the pages that are open have the run as it is now.
    pub fn flush_clients(&self) {
        let is_any = |is_meant: &dyn Fn(u64) -> bool| {
            let pages = lock(&self.pages);
            (pages.values()).any(|&(asked, has)| asked.elapsed() < ABSENCE && is_meant(has))
        };
        if is_any(&|_| true) {
            let (last, start) = (self.edition(true).version, Instant::now());
            while is_any(&|has| has < last) && start.elapsed() < LONGEST_FLUSH {
                thread::sleep(STEP);
            }
        }
    }

    fn note(&self, page: u64, version: u64) {
        let mut pages = lock(&self.pages);
        if pages.len() >= MOST_PAGES {
            pages.retain(|_, (asked, _)| asked.elapsed() < ABSENCE);
        }
        if pages.len() < MOST_PAGES {
            pages.insert(page, (Instant::now(), version));
        }
    }

    /// Looks at the folder first, if it is time to.
    fn edition(&self, is_urgent: bool) -> Arc<Edition> {
        let mut source = lock(&self.source);
        let (start, known) = (Instant::now(), lock(&self.latest).clone());
        if is_urgent || Some(start) >= source.next_look {
            let look = source.look(self.late_folder.get());
            let is_first = matches!(look, Ok(Some((FolderChange::Replaced, _))));
            if let Some(next) = known.after(look) {
                *lock(&self.latest) = Arc::new(next);
            }
            // However large the run, following it takes no more than a third of a core.
            let work = if is_first { REST / 2 } else { start.elapsed() };
            source.next_look = Some(Instant::now() + REST.max(2 * work));
        }
        lock(&self.latest).clone()
    }
}

impl WatchedRuns {
    /// `None` if nothing has changed.
    fn look(&mut self, folder: Option<&PathBuf>) -> Result<Option<(FolderChange, Snapshot)>> {
        let follower = match (&mut self.follower, folder) {
            (Some(follower), _) => follower,
            (none, Some(dir)) => none.insert(Follower::open(vec![dir.clone()])?),
            (None, None) => return Ok(None),
        };
        let change = follower.look()?;
        Ok((change != FolderChange::None).then(|| (change, follower.snapshot())))
    }
}

impl Edition {
    /// `None` if it would be the same.
    fn after(&self, look: Result<Option<(FolderChange, Snapshot)>, Error>) -> Option<Self> {
        let (version, problem) = (self.version + 1, look.as_ref().err().map(live::problem));
        let Ok(Some((change, snapshot))) = look else {
            return (problem != self.problem).then(|| Self {
                version,
                problem,
                ..self.clone()
            });
        };
        let is_fresh = change == FolderChange::Replaced;
        let known = |number| self.games.get(&number).copied().filter(|_| !is_fresh);
        let games = snapshot.replays.choice.games.iter().chain(&snapshot.latest);
        let numbers = games.map(|game| game.number);
        Some(Self {
            version,
            first_version: if is_fresh {
                version
            } else {
                self.first_version
            },
            games: numbers
                .map(|it| (it, known(it).unwrap_or(version)))
                .collect(),
            snapshot: Some(Arc::new(snapshot)),
            problem,
        })
    }

    /// For a page that has the version `known`.
    fn update(&self, view: View, known: u64) -> Update {
        let is_whole = !(self.first_version..=self.version).contains(&known);
        let Some(snapshot) = &self.snapshot else {
            return Update::waiting(self.version, self.problem.clone());
        };
        let fresh = view.games(snapshot).into_iter();
        let fresh = fresh.filter(|game| is_whole || self.games[&game.number] > known);
        let with_log = |game: &Replay| Replay {
            log: fault_log(&snapshot.replays.runs, game),
            ..game.clone()
        };
        let fresh: Vec<_> = fresh.map(with_log).collect();
        Update {
            version: self.version,
            ..Update::new(view, snapshot, &fresh, self.problem.clone())
        }
    }
}
