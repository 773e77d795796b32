//! The command that gates a tuning's result against its start.

use std::time::Duration;

use humantime::format_duration;

use super::tuning::assignments;
use crate::game::clock::{Limits, TimeLimit};
use crate::model::{BookInfo, EngineSpec, Protocol, SEATS};
use crate::os;
use crate::standings::tuning::Tuning;

/// For this system's shell, in lines that continue each other.
pub fn of(tuning: &Tuning) -> String {
    let (plan, spec) = (&tuning.plan, &tuning.plan.engines[0]);
    let protocol = match spec.protocol {
        Protocol::Line => String::new(),
        other => format!("{}:", other.name()),
    };
    let [tuned, start] =
        SEATS.map(|name| quote(&format!("{name}={protocol}{}", spec.command_line())));
    let mut flags = vec!["--improve".to_owned()];
    flags.extend(plan.rules.flags());
    let mut flag = |name: &str, value: String| flags.push(format!("--{name} {}", quote(&value)));
    limits(spec.limits, &mut flag);
    if plan.book.name != BookInfo::usual(plan.rules) {
        flag("openings", plan.book.name.clone());
    }
    // Another seed gives the gate other games than those that the values were chosen on.
    flag("seed", plan.seed.wrapping_add(1).to_string());

    let mut lines = vec![format!("fourney gate {start} {tuned}"), flags.join(" ")];
    let set = |name: &str, setting: &str| format!("--set {}", quote(&format!("{name}.{setting}")));
    lines.extend(
        settings(tuning, spec)
            .iter()
            .map(|setting| set("*", setting)),
    );
    let starts = assignments(
        tuning,
        tuning.parameters.iter().map(|it| it.parameter.start),
    );
    let values = assignments(tuning, tuning.parameters.iter().map(|it| it.value));
    lines.push(set(SEATS[1], &format!("params={starts}")));
    lines.push(set(SEATS[0], &format!("params={values}")));
    lines.join(os::CONTINUATION)
}

/// Inside a word, a shell takes `=` and `,` as they are.
fn quote(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "=,._-+/:".contains(c);
    match word.chars().all(is_plain) {
        true => word.to_owned(),
        false => os::in_quotes(word),
    }
}

fn limits(limits: Limits, flag: &mut impl FnMut(&str, String)) {
    let usual = Limits::default();
    let unless = |time: Duration, usual| (time != usual).then(|| format_duration(time).to_string());
    let time = limits.time.map(|time| match time {
        TimeLimit::Clock(control) => ("time", Some(control.to_string())),
        TimeLimit::MoveTime(time) => ("movetime", unless(time, Duration::ZERO)),
    });
    let others = [
        ("overage", unless(limits.overage, usual.overage)),
        ("first-move", unless(limits.first_move, usual.first_move)),
        ("nodes", limits.nodes.map(|it| it.to_string())),
        ("depth", limits.depth.map(|it| it.to_string())),
        ("timeout", unless(limits.timeout, usual.timeout)),
        ("margin", unless(limits.margin, usual.margin)),
    ];
    for (name, value) in time.into_iter().chain(others) {
        value.into_iter().for_each(|value| flag(name, value));
    }
}

/// Each `KEY=VALUE` that both sides need besides their command.
fn settings(tuning: &Tuning, spec: &EngineSpec) -> Vec<String> {
    let usual = EngineSpec::new(String::new(), Vec::new(), spec.dir.clone());
    let single = [
        (!tuning.is_here && spec.builtin().is_none())
            .then(|| format!("dir={}", spec.dir.display())),
        (spec.notation != usual.notation).then(|| format!("notation={}", spec.notation.name())),
        (spec.startup != usual.startup)
            .then(|| format!("startup={}", format_duration(spec.startup))),
        (spec.threads != usual.threads).then(|| format!("threads={}", spec.threads)),
        spec.memory.map(|bytes| format!("memory={bytes}B")),
        spec.python
            .as_ref()
            .map(|python| format!("python={python}")),
        spec.sandbox.then(|| "sandbox=true".into()),
        spec.restart.then(|| "restart=true".into()),
        spec.needs_empty_board().then(|| "reads-board=false".into()),
        spec.send_movetime.then(|| "send-movetime=true".into()),
    ];
    let is_fixed = |name: &String| {
        tuning
            .parameters
            .iter()
            .all(|it| it.parameter.name != *name)
    };
    let fixed = spec.params.iter().filter(|(name, _)| is_fixed(name));
    (single.into_iter().flatten())
        .chain(spec.files.iter().map(|pattern| format!("files={pattern}")))
        .chain(
            spec.hidden_options
                .iter()
                .flatten()
                .map(|name| format!("hidden-options={name}")),
        )
        .chain(
            spec.options
                .iter()
                .map(|(name, value)| format!("options.{name}={value}")),
        )
        .chain(
            spec.env
                .iter()
                .map(|(name, value)| format!("env.{name}={value}")),
        )
        .chain(fixed.map(|(name, value)| format!("params.{name}={value}")))
        .collect()
}
