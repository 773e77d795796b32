//! Submissions: the matches of `each` when no engine has `{}`, and what one may say of itself.

use std::path::Path;
use std::time::Duration;

use super::engine::EngineBuilder;
use super::pattern::Match;
use super::setting::Setting;
use super::{file, names};
use crate::error::{Error, Result};
use crate::game::Notation;
use crate::model::{EngineSpec, Protocol, Submission};
use crate::os;
use crate::util::text::shorten;

pub const DEFAULT_BUILD_TIME: Duration = Duration::from_secs(120);
/// None of these can widen a limit, or what the sandbox shows.
const OWN_KEYS: [&str; 4] = ["build", "command", "protocol", "notation"];

/// An engine for each match, to play with those `beside` them. Its command is known once it has
/// been unpacked.
pub fn entries(
    pattern: &Setting,
    matches: &[Match],
    beside: &[EngineBuilder],
    build_time: Duration,
) -> Result<Vec<EngineBuilder>> {
    let blank = EngineBuilder::new(pattern)?;
    let matches = matches.iter().filter(|it| !it.path.ends_with("__MACOSX"));
    let matches: Vec<_> = matches.collect();
    // Or else `--panel greedy` and `--set greedy.KEY` would reach somebody's `greedy.py`.
    let taken: Vec<_> = beside
        .iter()
        .map(|it| names::as_entered(&it.spec))
        .collect();
    let entry = |found: &Match| {
        let mut entry = blank.renamed(&shorten(&name_of(found, &matches, &taken), 190))?;
        entry.spec.command = vec!["submission".into()];
        entry.spec.entry = Some(Submission {
            source: found.absolute(),
            within: Some(found.top.clone()).filter(|top| *top != found.absolute()),
            build_time,
        });
        Ok(entry)
    };
    matches.iter().copied().map(entry).collect()
}

/// The shortest of its name, its file's name and its path that is its alone.
fn name_of(found: &Match, matches: &[&Match], taken: &[String]) -> String {
    let namesakes = || {
        matches
            .iter()
            .filter(|it| it.name.trim() == found.name.trim())
    };
    let file = found.path.file_name();
    let files = namesakes().filter(|it| it.path.file_name() == file);
    let candidates = [
        Some(found.name.clone()).filter(|_| namesakes().count() == 1),
        file.filter(|_| files.count() == 1)
            .map(|it| it.to_string_lossy().into_owned()),
        Some(os::slashed(&found.path)),
    ];
    let is_free =
        |name: &String| !name.trim().is_empty() && !taken.iter().any(|it| it == name.trim());
    let name = candidates.into_iter().flatten().find(is_free);
    name.unwrap_or_else(|| format!("./{}", os::slashed(&found.path)))
}

/// How a submission is built and started.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Recipe {
    pub build: Option<String>,
    /// Empty until it is known.
    pub command: Vec<String>,
    pub protocol: Protocol,
    pub notation: Notation,
}

impl Recipe {
    /// What holds for the submission of `spec` unless it says otherwise.
    pub fn blank(spec: &EngineSpec) -> Self {
        Self {
            build: None,
            command: Vec::new(),
            protocol: spec.protocol,
            notation: spec.notation,
        }
    }

    /// This, with what the submission's own file says.
    pub fn with_file(mut self, path: &Path) -> Result<Self> {
        let settings = file::read(path)?;
        file::ensure_distinct(&settings)?;
        let mut engine = EngineBuilder::new(&Setting::flag("each", path.display()))?;
        (engine.spec.protocol, engine.spec.notation) = (self.protocol, self.notation);
        for setting in &settings {
            match setting.name().as_str() {
                "build" => self.build = Some(setting.text()?.to_owned()),
                name if OWN_KEYS.contains(&name) => engine.set(setting)?,
                _ => {
                    return Err(setting
                        .error(format!("a submission cannot set `{}`", setting.key))
                        .remedy(format!("use only {}", OWN_KEYS.join(", "))));
                }
            }
        }
        if engine.spec.builtin().is_some() {
            return Err(Error::new("a submission cannot be a bundled bot")
                .remedy("name a program of your own"));
        }
        Ok(Self {
            command: engine.spec.command,
            protocol: engine.spec.protocol,
            notation: engine.spec.notation,
            ..self
        })
    }
}
