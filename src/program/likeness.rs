//! Telling whether two frozen engines are the same program.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::model::EngineSpec;
use crate::util::digest;

/// The first engine of each program, by its digests.
#[derive(Default)]
pub struct Programs(HashMap<String, EngineSpec>);

impl Programs {
    /// Returns an earlier engine that is the same program, if there is one.
    pub fn enter(&mut self, spec: &EngineSpec) -> Option<EngineSpec> {
        let digests: Vec<_> = recipe(spec).into_iter().chain([program(spec)]).collect();
        let twin = digests.iter().find_map(|it| self.0.get(it)).cloned();
        for digest in digests {
            self.0.entry(digest).or_insert_with(|| spec.clone());
        }
        twin
    }
}

/// Whether `new`, which has not been started yet, is the member `old` over again.
pub fn is_unchanged(old: &EngineSpec, new: &EngineSpec) -> bool {
    if old.git.is_some() || new.git.is_some() {
        return recipe(old) == recipe(new);
    }
    let frozen = |spec: &EngineSpec| {
        let mut spec = spec.clone();
        if let Some(modules) = &mut spec.modules {
            modules
                .hashes
                .retain(|name, _| Path::new(name).is_relative());
        }
        program(&spec)
    };
    frozen(old) == frozen(new)
}

/// By its files, whatever it and they are called.
fn program(spec: &EngineSpec) -> String {
    let by_contents = |word: &String| match spec.hashes.get(word) {
        Some(hash) if !word.starts_with(EngineSpec::BUILTIN) => hash.clone(),
        _ => word.clone(),
    };
    let modules = spec.modules.iter().flat_map(|it| it.hashes.values());
    let files: BTreeSet<_> = spec.hashes.values().chain(modules).collect();
    let command = spec.command.iter().map(by_contents).collect();
    digest::of_json(json!([settings(spec, command), files]))
}

/// By what went into its build, since two builds seldom make the same bytes.
fn recipe(spec: &EngineSpec) -> Option<String> {
    let settings = settings(spec, spec.command.clone());
    let build = spec.git.as_ref()?.digest();
    Some(digest::of_json(json!([settings, spec.files, build])))
}

fn settings(spec: &EngineSpec, command: Vec<String>) -> EngineSpec {
    EngineSpec {
        name: String::new(),
        command,
        dir: PathBuf::new(),
        files: Vec::new(),
        hashes: Default::default(),
        modules: None,
        git: None,
        series: None,
        member: None,
        entry: None,
        ..spec.clone()
    }
}
