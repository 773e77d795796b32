//! Reading the journal.

use std::path::Path;

use serde::Deserialize;

use super::game_set::GameSet;
use super::rounds;
use crate::append_log::{Line, Log, Reader};
use crate::error::Result;
use crate::game::Side;
use crate::model::{GameRecord, Manifest, Numbering, Plan, colours};

pub(super) const LOG: Log = Log {
    name: "the journal",
    damaged: "the journal",
    remedy: "mend or delete that line; `fourney resume` plays any missing game again",
};

const LEAGUE_LOG: Log = Log {
    remedy: "mend or delete that line; `fourney league play` plays any missing game again",
    ..LOG
};

/// Where games and rounds disagree, deleting the games would lose what is most likely sound.
const LOST_ROUNDS: &str = "restore rounds.jsonl and run.json from a copy, or undo any edit to them or to that line\n`fourney report` can still read games.csv";

/// How far a journal has been read. It may still be growing.
pub(super) struct Cursor {
    pub reader: Reader,
    /// The games read so far.
    pub seen: GameSet,
    /// The games of earlier pairs are skipped.
    first_pair: u64,
    numbering: Numbering,
}

#[derive(Deserialize)]
struct Numbered {
    pair: u64,
}

impl Cursor {
    pub fn open(journal: &Path, plan: &Plan, first_pair: u64) -> Result<Self> {
        Ok(Self {
            reader: Reader::open(&LOG, journal)?,
            seen: GameSet::default(),
            first_pair,
            numbering: Numbering::new(plan),
        })
    }

    /// The next game of the run in `dir`, checked against its plan. No game may come twice.
    pub fn next(&mut self, dir: &Path, manifest: &Manifest) -> Option<Result<GameRecord>> {
        let log = manifest.plan.league().map_or(&LOG, |_| &LEAGUE_LOG);
        let mut read = |line: Line<'_>| {
            // Most of a tuning is passed over, and reading the number alone is far quicker.
            if self.first_pair > 1
                && line
                    .json::<Numbered>(log)?
                    .is_some_and(|it| it.pair < self.first_pair)
            {
                return Ok(Some(None));
            }
            let Some(mut record) = line.json::<GameRecord>(log)? else {
                return Ok(None);
            };
            // The run has gone on since it was opened, and what follows is left for the next reader.
            let known = &manifest.rounds;
            if manifest.plan.schedule.is_adaptive()
                && record.pair() > known.pairs()
                && rounds::length(dir) > known.bytes
            {
                return Ok(None);
            }
            check(&mut record, manifest, &self.numbering).map_err(|cause| {
                match manifest.plan.schedule.is_adaptive() {
                    true => log.damaged(cause).remedy(LOST_ROUNDS),
                    false => log.damaged(cause),
                }
            })?;
            if !self.seen.insert(record.game) {
                return Err(log.damaged("an earlier line has the same game"));
            }
            Ok(Some(Some(record)))
        };
        std::iter::from_fn(|| self.reader.next(&mut read).transpose()).find_map(Result::transpose)
    }
}

/// Also gives an engine that has been replaced the name that it has now.
fn check(
    record: &mut GameRecord,
    manifest: &Manifest,
    numbering: &Numbering,
) -> Result<(), &'static str> {
    let plan = &manifest.plan;
    if record.moves.rules() != plan.rules {
        return Err("the plan in run.json has other rules than this game");
    }
    let players = if plan.schedule.is_adaptive() {
        let (game, _) = manifest
            .rounds
            .find(record.pair())
            .ok_or("no round in rounds.jsonl has a game of this number")?;
        colours(record.game, (game.a, game.b))
    } else if numbering.fixture(record.pair()).round < plan.pairs {
        numbering.players(record.game)
    } else {
        return Err("the plan in run.json has no game of this number");
    };
    for side in Side::BOTH {
        let (name, engine) = (&mut record.players[side], &plan.engines[players[side]]);
        if *name != engine.name {
            let former = engine.member.as_ref().and_then(|it| it.played_as.as_ref());
            if former != Some(name) {
                return Err("the plan in run.json gives this game to other players");
            }
            name.clone_from(&engine.name);
        }
    }
    Ok(())
}
