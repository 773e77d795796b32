//! Entries that cannot play, and the one error that names them all.

use crate::error::Error;
use crate::events::Notice;
use crate::model::{Excluded, Plan, SEATS, Schedule, Stage};
use crate::util::text::{abridge, gist, printable};

/// The most errors that are shown in full, and the most that get one line each. The rest are named.
const WHOLE: usize = 2;
const LINES: usize = 60;

pub struct Broken {
    pub name: String,
    pub stage: Stage,
    pub error: Error,
}

impl Broken {
    pub fn excluded(&self) -> Excluded {
        Excluded {
            name: self.name.clone(),
            stage: self.stage,
            reason: abridge(self.error.bare_cause()),
            remedy: self.error.help().map(abridge),
        }
    }
}

pub fn notice(entry: &Excluded) -> Notice {
    Notice::Excluded {
        engine: entry.name.clone(),
        stage: entry.stage,
        cause: gist(&entry.reason),
    }
}

/// Why the run would make no sense without the `broken` entries, if it would not.
pub fn obstacle(plan: &Plan, broken: &[Broken]) -> Option<String> {
    let is_broken = |name: &&String| broken.iter().any(|entry| entry.name == **name);
    let names = || plan.engines.iter().map(|engine| &engine.name);
    let leading = plan.references();
    let role = match plan.schedule {
        Schedule::Gauntlet => "the engine that runs the gauntlet",
        _ => "on the panel",
    };
    let anchor = plan
        .anchor
        .iter()
        .map(|anchor| (&anchor.name, "the anchor"));
    let mut needed = names().take(leading).map(|name| (name, role)).chain(anchor);
    if let Some((name, role)) = needed.find(|(name, _)| is_broken(name)) {
        return Some(format!("`{name}` cannot be left out, as it is {role}"));
    }
    let left = names().filter(|name| !is_broken(name)).count();
    let too_few = if plan.league().is_some() {
        0
    } else {
        leading.max(1)
    };
    (left <= too_few).then(|| "too few would be left to play".into())
}

/// `None` if no entry is broken.
pub fn refusal(plan: &Plan, broken: &[Broken]) -> Option<Error> {
    let first = broken.first()?;
    // Both seats of a tuning are the one engine that the user named.
    let is_tuned = plan.tune().is_some() && SEATS.contains(&&*first.name);
    let error = if broken.len() == 1 || is_tuned {
        first.error.clone()
    } else {
        let list = listed(broken).join("\n");
        first
            .error
            .widened(format!("{} engines cannot play:\n{list}", broken.len()))
    };
    if plan.tune().is_some() {
        return Some(error);
    }
    let advice = match (obstacle(plan, broken), plan.contest.keep_going) {
        (None, _) => "--keep-going lets the others play".to_owned(),
        (Some(obstacle), true) => format!("--keep-going is of no help: {obstacle}"),
        (Some(_), false) if broken.len() <= WHOLE => return Some(error),
        (Some(_), false) => "`fourney check` tells more of each".to_owned(),
    };
    let remedy: Vec<_> = error.help().into_iter().chain([advice.as_str()]).collect();
    let remedy = remedy.join("\n");
    Some(error.remedy(remedy))
}

fn listed(broken: &[Broken]) -> Vec<String> {
    if broken.len() <= WHOLE {
        let whole = |entry: &Broken| match entry.error.engine() {
            Some(_) => entry.error.clone(),
            None => entry.error.clone().about_engine(&entry.name),
        };
        let indented = |entry| format!("  {}", whole(entry)).replace('\n', "\n    ");
        return broken.iter().map(indented).collect();
    }
    let (told, rest) = broken.split_at(broken.len().min(LINES));
    let told = told.iter().map(|Broken { name, stage, error }| {
        format!(
            "  {} ({}): {}",
            printable(name),
            stage.name(),
            gist(error.bare_cause())
        )
    });
    let rest: Vec<_> = rest.iter().map(|entry| printable(&entry.name)).collect();
    let rest = rest.chunks(rest.len().div_ceil(18).max(4));
    told.chain(rest.map(|names| format!("  and {}", names.join(", "))))
        .collect()
}
