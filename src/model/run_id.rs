//! When two plans are the same run, so that their games may be put together.

use serde_json::{Value, json};

use super::{EngineSpec, Plan, Schedule};
use crate::util::digest;

impl Plan {
    /// The `run_id` of this plan.
    pub(super) fn digest(&self) -> String {
        let engines: Vec<_> = self
            .engines
            .iter()
            .map(|engine| {
                let mut settings = essentials(engine).to_vec();
                settings
                    .extend((!engine.params.is_empty()).then(|| ("params", json!(engine.params))));
                settings.extend(engine.sandbox.then_some(("sandbox", json!(true))));
                settings.extend((!engine.limits.overage.is_zero()).then(|| overage(engine)));
                settings.extend((!engine.limits.first_move.is_zero()).then(|| first_move(engine)));
                settings.extend(engine.needs_empty_board().then(|| reads_board(engine)));
                settings.extend(engine.as_on_kaggle.then_some(("as-on-kaggle", json!(true))));
                json!([engine.name, settings, engine.hashes])
            })
            .collect();
        let mut essence = json!([
            self.shape(),
            self.seed,
            self.book.sha256,
            self.gate(),
            engines
        ]);
        if let Some(tune) = self.tune() {
            essence = json!([essence, tune.parameters, tune.check_pairs, tune.lag]);
        }
        if !self.rules.is_standard() {
            essence = json!([essence, self.rules]);
        }
        // The letter keeps a spreadsheet from taking it for a number and rounding it.
        format!("r{:.16}", digest::of_json(essence))
    }

    /// The schedule, with those of its settings that decide who plays whom.
    fn shape(&self) -> Value {
        let (schedule, pairs) = (self.schedule, self.pairs);
        match schedule {
            Schedule::Swiss => json!([schedule, "rounds", self.contest.rounds, "pairs", pairs]),
            Schedule::Knockout => json!([schedule, "pairs", pairs]),
            Schedule::Panel => json!([schedule, "of", self.contest.panel]),
            _ => json!(schedule),
        }
    }

    /// The first thing that would make `other` play or judge games differently.
    ///
    /// A run stays the same under another name or anchor, in another folder, and when it is
    /// extended.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let names = |plan: &Self| {
            plan.engines
                .iter()
                .map(|engine| engine.name.clone())
                .collect::<Vec<_>>()
                .join(", ")
        };
        let book = |plan: &Self| format!("{} with SHA-256 {:.8}", plan.book.name, plan.book.sha256);
        let changed = |what: &str, from: &dyn ToString, to: &dyn ToString| {
            let (from, to) = (from.to_string(), to.to_string());
            (from != to).then(|| format!("{what} changed from {from} to {to}"))
        };
        let tuning = |plan: &Self| {
            let tune = plan.tune().into_iter();
            let ranges = tune.clone().flat_map(|tune| &tune.parameters);
            let check = tune.filter_map(|tune| Some(format!("check-pairs {}", tune.check_pairs?)));
            let words = ranges.map(ToString::to_string).chain(check);
            words.collect::<Vec<_>>().join(", ")
        };
        let mut engines = self.engines.iter().zip(&other.engines);
        changed("the rules", &self.rules, &other.rules)
            .or_else(|| changed("the engines", &names(self), &names(other)))
            .or_else(|| changed("the schedule", &self.shape(), &other.shape()))
            .or_else(|| changed("the tuning", &tuning(self), &tuning(other)))
            .or_else(|| changed("the seed", &self.seed, &other.seed))
            .or_else(|| {
                changed("the book of openings", &book(self), &book(other))
                    .filter(|_| self.book.sha256 != other.book.sha256)
            })
            .or_else(|| changed("the gate's test", &json!(self.gate()), &json!(other.gate())))
            .or_else(|| {
                engines.find_map(|(ours, theirs)| {
                    Some(
                        ours.identity()
                            .difference(&theirs.identity())?
                            .describe(ours),
                    )
                })
            })
    }
}

fn overage(engine: &EngineSpec) -> (&'static str, Value) {
    let bank = humantime::format_duration(engine.limits.overage);
    ("overage", json!(bank.to_string()))
}

fn first_move(engine: &EngineSpec) -> (&'static str, Value) {
    let time = humantime::format_duration(engine.limits.first_move);
    ("first-move", json!(time.to_string()))
}

fn reads_board(engine: &EngineSpec) -> (&'static str, Value) {
    ("reads-board", json!(!engine.needs_empty_board()))
}

/// The settings that can change an engine's games.
fn essentials(engine: &EngineSpec) -> [(&'static str, Value); 14] {
    let exact = |time| json!(humantime::format_duration(time).to_string());
    let limits = engine.limits;
    [
        ("command", json!(engine.command_line())),
        ("protocol", json!(engine.protocol)),
        ("notation", json!(engine.notation)),
        ("env", json!(engine.env)),
        ("options", json!(engine.options)),
        ("memory", json!(engine.memory)),
        ("threads", json!(engine.threads)),
        ("restart", json!(engine.restart)),
        ("send-movetime", json!(engine.send_movetime)),
        ("time limit", json!(limits.time)),
        ("nodes limit", json!(limits.nodes)),
        ("depth limit", json!(limits.depth)),
        ("timeout", exact(limits.timeout)),
        ("margin", exact(limits.margin)),
    ]
}
