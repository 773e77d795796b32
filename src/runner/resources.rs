//! How a run is laid out on this machine: its slots, their cores and their open files.

use crate::config::RunOptions;
use crate::error::{Error, ErrorKind, Result};
use crate::events::Notice;
use crate::model::{EngineSpec, Host, Plan};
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
    concurrency: usize,
    /// The cores to share out, if slots are pinned.
    pinned: Option<os::Cores>,
}

impl Resources {
    pub fn new(plan: &Plan, options: RunOptions, missing_games: u64) -> Result<Self> {
        let threads = plan.threads();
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

        let pinned = pinned_cores(plan, options.pin, slots)?;
        Ok(Self {
            slots,
            alive: alive as usize,
            threads,
            concurrency: wanted,
            pinned,
        })
    }

    /// The cores of one slot, if it is pinned.
    pub fn cores_of(&self, slot: usize) -> Option<&[usize]> {
        let shares = self.pinned.as_ref()?.numbers().chunks(self.threads);
        // With more games than cores, every game still gets the same number.
        shares.cycle().nth(slot)
    }

    pub fn host(&self) -> Host {
        Host {
            name: os::host_name(),
            os: std::env::consts::OS.into(),
            arch: std::env::consts::ARCH.into(),
            cpu: os::cpu_model(),
            cores: os::usable_cores(),
            concurrency: self.concurrency,
            pin: self.pinned.is_some(),
        }
    }

    pub fn notices(&self, plan: &Plan) -> impl Iterator<Item = Notice> {
        let needed = self.concurrency * self.threads;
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
        notices.into_iter().flatten()
    }
}

/// By default, games are pinned where an entry could gain time by starting more threads.
fn pinned_cores(plan: &Plan, pin: Option<bool>, slots: usize) -> Result<Option<os::Cores>> {
    let needed = slots * plan.threads();
    let is_foreign = |engine: &EngineSpec| engine.sandbox || engine.entry.is_some();
    let cause = match pin {
        None if plan.is_timed() && plan.engines.iter().any(is_foreign) => {
            return Ok(os::Cores::claim(needed).ok());
        }
        None | Some(false) => return Ok(None),
        Some(true) => match os::Cores::claim(needed) {
            Ok(cores) if cores.numbers().len() == needed => return Ok(Some(cores)),
            Ok(cores) => format!(
                "--pin needs {} for {}, and this process may use {}",
                count(needed as u64, "core"),
                count(slots as u64, "slot"),
                cores.numbers().len()
            ),
            Err(error) => error.to_string(),
        },
    };
    Err(Error::new(cause)
        .remedy("lower --concurrency or the engines' `threads`, or give --pin=false"))
}
