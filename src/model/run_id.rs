//! When two plans are the same run, so that their games may be put together.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{EngineSpec, Plan, Schedule};
use crate::util::digest;

impl Plan {
    /// The `run_id` of this plan.
    pub(super) fn digest(&self) -> String {
        let engines: Vec<_> = self.engines.iter().map(essentials).collect();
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
        let names = |plan: &Self| plan.names().join(", ");
        let book = |plan: &Self| format!("{} with SHA-256 {:.8}", plan.book.name, plan.book.sha256);
        let changed = |what: &str, from: &dyn ToString, to: &dyn ToString| {
            let (from, to) = (from.to_string(), to.to_string());
            (from != to).then(|| format!("{what} changed from {from} to {to}"))
        };
        let tuning = |plan: &Self| {
            let tune = plan.tune().into_iter();
            let ranges = tune.clone().flat_map(|tune| &tune.parameters);
            let check = tune.filter_map(|tune| Some(format!("check-pairs {}", tune.check_pairs?)));
            ranges.map(ToString::to_string).chain(check).join(", ")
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

/// What stands for an engine in the `run_id`. Stored runs rely on these keys and their order.
fn essentials(engine: &EngineSpec) -> Value {
    const FIRST_KEYS: &str = "protocol,notation,env,options,memory,threads,restart,send-movetime,\
        time limit,nodes limit,depth limit,timeout,margin";
    /// These count only where they are not the default, so that earlier runs keep their `run_id`.
    const LATER_KEYS: &str = "params,sandbox,overage,first-move,reads-board";
    let blank = EngineSpec::new(String::new(), Vec::new(), engine.dir.clone());
    let (own, default) = (engine.identity(), blank.identity());
    let later = LATER_KEYS
        .split(',')
        .filter(|key| own.setting(key) != default.setting(key));
    let mut settings = vec![json!(["command", engine.command_line()])];
    settings.extend(
        FIRST_KEYS
            .split(',')
            .chain(later)
            .map(|key| json!([key, own.setting(key)])),
    );
    settings.extend(engine.as_on_kaggle.then(|| json!(["as-on-kaggle", true])));
    json!([engine.name, settings, engine.hashes])
}
