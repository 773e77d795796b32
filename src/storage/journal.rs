//! Reading the journal.

use std::path::Path;

use super::GameSet;
use super::schema::{GameRecord, Numbering, Plan};
use crate::error::Result;
use crate::game::Side;
use crate::util::log::{Line, Log, Reader};

pub(super) const LOG: Log = Log {
    name: "the journal",
    damaged: "the journal",
    remedy: "mend or delete that line; `fourney resume` plays any missing game again",
};

/// The games of a journal, each checked against the plan, and none twice.
pub struct Games<'a> {
    pub(super) reader: Reader,
    /// The games read so far.
    pub(super) seen: GameSet,
    plan: &'a Plan,
    numbering: Numbering,
}

impl<'a> Games<'a> {
    pub(super) fn open(path: &Path, plan: &'a Plan) -> Result<Self> {
        Ok(Self {
            reader: Reader::open(&LOG, path)?,
            seen: GameSet::default(),
            plan,
            numbering: Numbering::new(plan),
        })
    }
}

impl Iterator for Games<'_> {
    type Item = Result<GameRecord>;

    fn next(&mut self) -> Option<Self::Item> {
        let Self {
            reader,
            seen,
            plan,
            numbering,
        } = self;
        let read = |line: Line<'_>| {
            let Some(record) = parse(line)? else {
                return Ok(None);
            };
            check(&record, plan, numbering).map_err(|cause| LOG.damaged(cause))?;
            if !seen.insert(record.game) {
                return Err(LOG.damaged("an earlier line has the same game"));
            }
            Ok(Some(record))
        };
        reader.next(read).transpose()
    }
}

fn parse(line: Line<'_>) -> Result<Option<GameRecord>> {
    match serde_json::from_slice(line.bytes) {
        Ok(record) => Ok(Some(record)),
        Err(_) if !line.is_whole && is_cut_short(line.bytes) => Ok(None),
        Err(_) if line.bytes.contains(&b'\r') => Err(LOG
            .damaged("a line ends in a carriage return alone")
            .remedy("save the file with LF or CRLF line endings")),
        // Serde counts lines within this one line, which would only mislead.
        Err(error) => Err(LOG.damaged(error.to_string().replace("at line 1 column", "at column"))),
    }
}

/// Whether this is the start of a record, perhaps with the zeros that a power cut leaves. Nothing
/// else may be dropped without a word.
fn is_cut_short(bytes: &[u8]) -> bool {
    let written = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    match serde_json::from_slice::<GameRecord>(written) {
        Ok(_) => true,
        Err(error) => error.is_eof(),
    }
}

fn check(record: &GameRecord, plan: &Plan, numbering: &Numbering) -> Result<(), &'static str> {
    if numbering.fixture(record.pair()).round >= plan.pairs {
        return Err("the plan in run.json has no game of this number");
    }
    let players = numbering.players(record.game);
    if Side::BOTH
        .into_iter()
        .any(|side| record.players[side] != plan.engines[players[side]].name)
    {
        return Err("the plan in run.json gives this game to other players");
    }
    Ok(())
}
