//! A run's forfeits by engine, each with the file of its log.

use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::model::Fault;
use crate::standings::RatedGame;
use crate::store::fault_file;
use crate::table;
use crate::util::text::spreadsheet_cell;

#[derive(Default)]
pub struct FaultsCsv(BTreeMap<String, Vec<(u64, Fault)>>);

impl FaultsCsv {
    pub fn add(&mut self, game: &RatedGame) {
        if let Some(((loser, fault), id)) = game.forfeit().zip(game.id) {
            let own = self.0.entry(game.players[loser].to_owned()).or_default();
            own.push((id.game, fault));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn write(self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "engine,game,ending,log")?;
        for (engine, mut faults) in self.0 {
            faults.sort_unstable_by_key(|&(game, _)| game);
            let engine = spreadsheet_cell(&engine);
            for (game, fault) in faults {
                let (number, log) = (game.to_string(), fault_file(game));
                let row = table::join([&engine, &*number, fault.name(), &log], b',');
                out.write_all(row.as_bytes())?;
            }
        }
        Ok(())
    }
}
