//! Made-up runs for tests. Their moves only serve to tell games apart.

use super::{GameId, RatedGame, Tally};
use crate::game::{BySide, Side};
use crate::model::{
    BookInfo, EngineSpec, FORMAT_VERSION, Fault, GameRecord, GatePlan, Manifest, Plan, RunKind,
    Schedule,
};

pub fn manifest(engines: &[&str], pairs: u64, book: u64, gate: Option<GatePlan>) -> Manifest {
    let engine =
        |name: &&str| EngineSpec::new(name.to_string(), vec![name.to_string()], "/".into());
    Manifest {
        format_version: FORMAT_VERSION,
        run_id: "test".into(),
        fourney_version: "0".into(),
        started: String::new(),
        plan: Plan {
            contest: Default::default(),
            name: None,
            schedule: Schedule::RoundRobin,
            pairs,
            seed: 0,
            rules: Default::default(),
            book: BookInfo {
                name: "test".into(),
                size: book,
                sha256: String::new(),
            },
            engines: engines.iter().map(engine).collect(),
            anchor: None,
            kind: gate.map_or(RunKind::Tournament, RunKind::Gate),
        },
        shard: None,
        hosts: Vec::new(),
        rounds: Default::default(),
    }
}

/// One game of a made-up run.
#[derive(Clone)]
pub struct Game {
    pub number: u64,
    pub players: BySide<String>,
    pub opening: String,
    pub moves: String,
    pub winner: Option<Side>,
    pub fault: Option<Fault>,
    /// For its times.
    pub record: Option<GameRecord>,
}

impl Game {
    pub fn add_to(&self, tally: &mut Tally) {
        tally.add_entry(&RatedGame {
            id: Some(GameId {
                run_id: "test",
                game: self.number,
            }),
            players: BySide::from_fn(|side| self.players[side].as_str()),
            rules: Default::default(),
            winner: self.winner,
            opening: Some(&self.opening),
            moves: Some(&self.moves),
            plies: None,
            ending: None,
            fault: self.fault,
            detail: None,
            record: self.record.as_ref(),
            is_single: false,
            episode: None,
        });
    }
}

/// A pair in which `a` takes the given half-points as red and as yellow. A replay with the same
/// result has the same moves.
pub fn pair(number: u64, (a, b): (&str, &str), opening: u64, points: [u8; 2]) -> [Game; 2] {
    [(Side::Red, 0), (Side::Yellow, 1)].map(|(side, index)| Game {
        number: 2 * number - 1 + index as u64,
        players: BySide::from_fn(|player| if player == side { a } else { b }.to_owned()),
        opening: opening.to_string(),
        moves: format!("{opening} {index}"),
        winner: [Some(!side), None, Some(side)][usize::from(points[index])],
        fault: None,
        record: None,
    })
}

/// The games of `new` against `old` over a book, with `new`'s half-points in each pair from 0.
pub fn duel(pairs: u64, book: u64, mut points: impl FnMut(u64) -> [u8; 2]) -> Vec<Game> {
    (0..pairs)
        .flat_map(|index| pair(index + 1, ("new", "old"), index % book, points(index)))
        .collect()
}

pub fn tally<'a>(manifest: &Manifest, games: impl IntoIterator<Item = &'a Game>) -> Tally {
    let mut tally = Tally::new(manifest);
    games.into_iter().for_each(|game| game.add_to(&mut tally));
    tally
}
