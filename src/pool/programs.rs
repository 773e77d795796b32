//! Whether each name in a pool stands for one player.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::model::EngineSpec;
use crate::standings::{NameClash, Warning};
use crate::store::Run;

pub fn shared_names<'a>(
    engines: impl Iterator<Item = (&'a str, &'a EngineSpec, &'a Run)>,
) -> impl Iterator<Item = Warning> {
    let mut entrants: BTreeMap<&str, Vec<(&EngineSpec, &Run)>> = BTreeMap::new();
    for (name, engine, run) in engines {
        entrants.entry(name).or_default().push((engine, run));
    }
    let differing = |differ: fn(&EngineSpec, &EngineSpec) -> bool| {
        entrants.iter().filter_map(move |(&name, entrants)| {
            let (first, run) = entrants[0];
            let (_, other) = entrants.iter().find(|(engine, _)| differ(first, engine))?;
            Some(NameClash {
                name: name.into(),
                runs: [run.dir.clone(), other.dir.clone()],
            })
        })
    };
    let programs = differing(|first, other| {
        program(first) != program(other) || first.changed_module(other).is_some()
    });
    let programs = Warning::about(programs, Warning::DifferentPrograms);
    let settings = differing(|first, other| budget(first) != budget(other));
    let settings = Warning::about(settings, Warning::DifferentSettings);
    programs.into_iter().chain(settings)
}

/// A program is its files' contents, wherever they lie, and what it is told.
fn program(engine: &EngineSpec) -> impl PartialEq {
    let files: BTreeSet<_> = engine.hashes.values().collect();
    let is_argument = |word: &&String| {
        !engine.hashes.contains_key(*word) || word.starts_with(EngineSpec::BUILTIN)
    };
    let arguments: Vec<_> = engine.command.iter().filter(is_argument).collect();
    (
        files,
        arguments,
        &engine.options,
        &engine.env,
        &engine.params,
    )
}

fn budget(engine: &EngineSpec) -> impl PartialEq {
    (
        engine.limits.time,
        engine.limits.overage,
        engine.limits.nodes,
        engine.limits.depth,
        engine.threads,
    )
}

pub fn similar_names(names: &[String]) -> Option<Warning> {
    let mut spellings = HashMap::new();
    let twins = names.iter().filter_map(|name| {
        let plain: String = name.to_lowercase().split_whitespace().collect();
        Some((spellings.insert(plain, name)?.clone(), name.clone()))
    });
    Warning::about(twins, Warning::SimilarNames)
}
