//! How a run is laid out on this machine: its slots, their cores and their open files.

use crate::config::RunOptions;
use crate::error::{Error, ErrorKind, Result};
use crate::events::Notice;
use crate::model::{Host, Plan};
use crate::os;
use crate::util::text::count;

/// The most engines that a slot keeps alive, unless it is told otherwise. Idle engines still hold their memory.
const MOST_ALIVE: u64 = 12;
const FILES_AN_ENGINE: u64 = 3;
/// A slot's runtime, the pipes of an engine being started, and those of engines just ended.
const FILES_A_SLOT: u64 = 20;
const FILES_A_RUN: u64 = 32;

pub struct Resources {
    pub slots: usize,
    /// How many engines each slot may keep alive; at least two.
    pub alive: usize,
    threads: usize,
    options: RunOptions,
    /// The cores to share out, if slots are pinned.
    pinned: Option<Vec<usize>>,
}

impl Resources {
    pub fn new(plan: &Plan, options: RunOptions, missing_games: u64) -> Result<Self> {
        let threads = plan
            .engines
            .iter()
            .map(|engine| engine.threads as usize)
            .max()
            .unwrap_or(1);
        let wanted = options
            .concurrency
            .unwrap_or(os::usable_cores() / threads)
            .max(1);
        // A game needs two processes.
        let most_slots = options.max_loaded.map_or(wanted, |processes| processes / 2);
        if options.concurrency > Some(most_slots) {
            let cause = format!(
                "{} at a time need {} processes, above the limit of --max-loaded",
                count(wanted as u64, "game"),
                2 * wanted
            );
            return Err(Error::new(cause).remedy(format!(
                "raise --max-loaded, or give --concurrency {most_slots}"
            )));
        }
        let wanted = wanted.min(most_slots);
        let slots = wanted.min(missing_games.div_ceil(2) as usize);

        let files_for =
            |alive| FILES_A_RUN + slots as u64 * (FILES_A_SLOT + alive * FILES_AN_ENGINE);
        let share = options
            .max_loaded
            .map_or(MOST_ALIVE, |processes| (processes / slots) as u64);
        let most_alive = share.min(plan.engines.len() as u64);
        let limit = os::allow_open_files(files_for(most_alive));
        let alive = (2..=most_alive)
            .rfind(|&alive| files_for(alive) <= limit)
            .ok_or_else(|| {
                Error::new(format!(
                    "{} need {} open files, and the limit is {limit}",
                    count(slots as u64, "slot"),
                    files_for(2)
                ))
                .remedy("lower --concurrency, or raise `ulimit -n`")
                .of_kind(ErrorKind::System)
            })?;

        let pinned = options.pin.then(os::allowed_cores).transpose();
        let pinned = pinned.map_err(|error| {
            let cause = match error.kind() {
                std::io::ErrorKind::Unsupported => "--pin works on Linux only".to_owned(),
                _ => format!("cannot pin on this system: {error}"),
            };
            Error::new(cause).remedy("leave out --pin")
        })?;
        if let Some(cores) = pinned
            .as_ref()
            .filter(|cores| cores.len() < slots * threads)
        {
            let cause = format!(
                "--pin needs {} for {}, and this process may use {}",
                count((slots * threads) as u64, "core"),
                count(slots as u64, "slot"),
                cores.len()
            );
            return Err(Error::new(cause)
                .remedy("lower --concurrency or the engines' `threads`, or leave out --pin"));
        }
        Ok(Self {
            slots,
            alive: alive as usize,
            threads,
            options: RunOptions {
                concurrency: Some(wanted),
                ..options
            },
            pinned,
        })
    }

    /// The cores of one slot, if it is pinned.
    pub fn cores_of(&self, slot: usize) -> Option<&[usize]> {
        self.pinned.as_ref()?.chunks(self.threads).nth(slot)
    }

    pub fn host(&self) -> Host {
        Host {
            name: os::host_name(),
            os: std::env::consts::OS.into(),
            arch: std::env::consts::ARCH.into(),
            cpu: os::cpu_model(),
            cores: os::usable_cores(),
            concurrency: self.options.concurrency.unwrap_or(self.slots),
            pin: self.options.pin,
        }
    }

    pub fn notices(&self, plan: &Plan) -> impl Iterator<Item = Notice> {
        let needed = self.options.concurrency.unwrap_or(self.slots) * self.threads;
        let cores = os::usable_cores();
        let fitting = (cores / self.threads).max(1);
        let (openings, pairs) = (plan.book.size, plan.pairs);
        let notices = [
            (needed > cores).then_some(Notice::Crowded {
                needed,
                cores,
                fitting,
            }),
            // Without a book, the report says how often a site's bots repeated their games.
            (pairs > openings && plan.tune().is_none() && !plan.has_bookless_site())
                .then_some(Notice::BookUsedUp { openings, pairs }),
        ];
        let large = plan
            .engines
            .iter()
            .filter(|engine| engine.modules.as_ref().is_some_and(|it| !it.complete));
        notices
            .into_iter()
            .flatten()
            .chain(large.map(|engine| Notice::ManyModules {
                engine: engine.name.clone(),
            }))
    }
}
