//! Whom a page may play. A request chooses among these by number, and never names a command.

use std::sync::Arc;
use std::time::Duration;

use crate::game::Rules;
use crate::game::clock::{Limits, TimeLimit};
use crate::model::{EngineSpec, SEATS, pair_of};
use crate::program::is_harmless;
use crate::store::Run;
use crate::util::digest;

/// Each with its name, its bot, and its depth or else its seconds for a move.
const LEVELS: [(&str, &str, Effort); 7] = [
    ("Level 1: random", "random", Effort::Depth(1)),
    ("Level 2: greedy", "greedy", Effort::Depth(1)),
    ("Level 3: 3 moves deep", "alphabeta", Effort::Depth(3)),
    ("Level 4: 5 moves deep", "alphabeta", Effort::Depth(5)),
    ("Level 5: 8 moves deep", "alphabeta", Effort::Depth(8)),
    ("Level 6: thinks 1 s", "alphabeta", Effort::Seconds(1)),
    // It answers as soon as it has a proof.
    ("Level 7: perfect", "perfect", Effort::Seconds(120)),
];

#[derive(Clone, Copy)]
enum Effort {
    Depth(u32),
    Seconds(u64),
}

pub struct Offer {
    pub spec: EngineSpec,
    /// The run whose manifest it comes from, which anyone may have written.
    pub run: Option<Arc<Run>>,
}

impl Offer {
    /// Engine `index` of `run`. In a tuning it has the values that it had in `game`.
    pub fn of_run(run: Arc<Run>, index: usize, game: u64) -> Option<Self> {
        let manifest = &run.manifest;
        let mut spec = manifest.plan.engines.get(index)?.clone();
        if let Some(tune) = manifest.plan.tune().filter(|_| index < SEATS.len()) {
            let (played, _) = manifest.rounds.find(pair_of(game.max(1)))?;
            let seat = [played.a, played.b].iter().position(|&it| it == index)?;
            spec.params.extend(tune.params(played.values.get(seat)?));
        }
        let run = Some(run);
        Some(Self { spec, run })
    }

    pub fn needs_consent(&self) -> bool {
        self.run.is_some() && !is_harmless(&self.spec)
    }

    /// Another for any other way to start it, so that what was agreed to is what is started.
    pub fn digest(&self) -> String {
        let spec = serde_json::to_string(&self.spec).unwrap_or_default();
        digest::of_json((spec + &self.spec.rules.to_string()).into())
    }
}

/// The bundled bots that can play by these rules, from the weakest.
pub fn levels(rules: Rules) -> impl Iterator<Item = EngineSpec> {
    let levels = LEVELS.into_iter();
    let levels = levels.filter(move |&(_, bot, _)| bot != "perfect" || rules.is_standard());
    levels.map(move |(name, bot, effort)| {
        // A busy machine is no reason for a person's opponent to lose on time.
        let mut limits = Limits {
            timeout: Duration::from_secs(60),
            margin: Duration::from_secs(60),
            ..Limits::default()
        };
        match effort {
            Effort::Depth(depth) => limits.depth = Some(depth),
            Effort::Seconds(it) => limits.time = Some(TimeLimit::MoveTime(Duration::from_secs(it))),
        }
        let command = vec![format!("{}{bot}", EngineSpec::BUILTIN)];
        EngineSpec {
            limits,
            rules,
            ..EngineSpec::new(name.into(), command, std::env::temp_dir())
        }
    })
}
