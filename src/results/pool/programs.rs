//! Whether each name in a pool stands for one player.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::results::standings::{Warning, WarningKind, words};
use crate::storage::Run;
use crate::storage::schema::EngineSpec;

pub fn shared_names<'a>(runs: impl Iterator<Item = &'a Run>) -> impl Iterator<Item = Warning> {
    let mut entrants: BTreeMap<&str, Vec<(&EngineSpec, &Run)>> = BTreeMap::new();
    for run in runs {
        for engine in &run.manifest.plan.engines {
            entrants
                .entry(&engine.name)
                .or_default()
                .push((engine, run));
        }
    }
    let differing = |differ: fn(&EngineSpec, &EngineSpec) -> bool| {
        words::list(entrants.iter().filter_map(|(name, entrants)| {
            let (first, run) = entrants[0];
            let (_, other) = entrants.iter().find(|(engine, _)| differ(first, engine))?;
            Some(format!(
                "{name} (in {} and {})",
                run.dir.display(),
                other.dir.display()
            ))
        }))
    };
    let programs = differing(|first, other| program(first) != program(other)).map(|names| {
        WarningKind::DifferentPrograms.because(
            format!("One name covers different programs, which are rated as one: {names}."),
            "Give each version its own name, as in NAME=COMMAND, or report on the runs separately.",
        )
    });
    let settings = differing(|first, other| budget(first) != budget(other)).map(|names| {
        WarningKind::DifferentSettings.because(
            format!("One name played under different limits, and is rated as one: {names}."),
            "Pool only runs with the same limits, or give each setting its own name.",
        )
    });
    programs.into_iter().chain(settings)
}

/// A program is its files' contents, wherever they lie, and what it is told.
fn program(engine: &EngineSpec) -> impl PartialEq {
    let files: BTreeSet<_> = engine.hashes.values().collect();
    let is_argument = |word: &&String| {
        !engine.hashes.contains_key(*word) || word.starts_with(EngineSpec::BUILTIN)
    };
    let arguments: Vec<_> = engine.command.iter().filter(is_argument).collect();
    (files, arguments, &engine.options, &engine.env)
}

fn budget(engine: &EngineSpec) -> impl PartialEq {
    (
        engine.limits.time,
        engine.limits.nodes,
        engine.limits.depth,
        engine.threads,
    )
}

pub fn similar_names(names: &[String]) -> Option<Warning> {
    let mut spellings = HashMap::new();
    let twins = words::list(names.iter().filter_map(|name| {
        let plain: String = name.to_lowercase().split_whitespace().collect();
        Some(format!("{} / {name}", spellings.insert(plain, name)?))
    }))?;
    Some(WarningKind::SimilarNames.because(
        format!("Some names differ only in letter case or spaces, and are rated as different engines: {twins}."),
        "If they are one engine, spell it one way.",
    ))
}
