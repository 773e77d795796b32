//! Submissions: the matches of `each` when no engine has `{}`, and what one may say of itself.

use std::path::Path;
use std::time::Duration;

use super::engine::EngineBuilder;
use super::pattern::{Match, spelled};
use super::setting::Setting;
use super::{file, names};
use crate::archive::Packing;
use crate::error::{Error, Result};
use crate::game::Notation;
use crate::model::{EngineSpec, Protocol, Submission};
use crate::os;
use crate::util::text::shorten;

pub const DEFAULT_BUILD_TIME: Duration = Duration::from_secs(120);
/// The file in which a submission says how it is built and started.
pub const RECIPE_FILE: &str = "entry.toml";
const ENDINGS: [&str; 9] = ["py", "mjs", "js", "cjs", "c", "cpp", "cc", "java", "rs"];
const LITTER: [&str; 7] = [
    ".DS_Store",
    ".git",
    ".venv",
    "Thumbs.db",
    "__MACOSX",
    "__pycache__",
    "desktop.ini",
];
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
    let matches: Vec<_> = matches.iter().filter(|it| is_handed_in(&it.top)).collect();
    // Or else `--panel greedy` and `--set greedy.KEY` would reach somebody's `greedy.py`.
    let taken = beside.iter().map(|it| names::as_entered(&it.spec));
    let mut taken: Vec<_> = taken.chain(["*".into()]).collect();
    let entry = |found: &Match| {
        let name = name_of(found, &matches, &taken);
        let mut entry = blank.renamed(&name)?;
        taken.push(name);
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

/// Whether `item` is somebody's work, and not something that a tool has left in the folder.
fn is_handed_in(item: &Path) -> bool {
    let name = |path: &Path| spelled(path.file_name().unwrap_or_default());
    let is_work = |name: String| {
        source_parts(&name).is_some() || Packing::of(&name).is_some() || name == RECIPE_FILE
    };
    let holds_work = || is_work(name(item)) || os::entries(item).any(|it| is_work(name(&it)));
    let is_copy = item.ends_with(".ipynb_checkpoints");
    !is_litter(&name(item)) && !is_copy && (!name(item).starts_with('.') || holds_work())
}

/// Whether tools leave a file or folder of this name, which no bot needs.
pub fn is_litter(name: &str) -> bool {
    LITTER.contains(&name) || name.starts_with("._")
}

/// A source file's name without its ending, and that ending, in lower case.
pub fn source_parts(file: &str) -> Option<(String, &'static str)> {
    let (stem, ending) = file.rsplit_once('.')?;
    let known = ENDINGS
        .into_iter()
        .find(|it| it.eq_ignore_ascii_case(ending))?;
    Some((stem.to_lowercase(), known))
}

/// The shortest of its name, its file's name and its path that is its alone, or else that path
/// with a number.
fn name_of(found: &Match, matches: &[&Match], taken: &[String]) -> String {
    let namesakes = || {
        matches
            .iter()
            .filter(|it| it.name.trim() == found.name.trim())
    };
    let file = found.path.file_name();
    let files = namesakes().filter(|it| it.path.file_name() == file);
    let fitted = |name: String| shorten(name.trim(), 190).into_owned();
    let path = fitted(spelled(&found.path));
    let candidates = [
        Some(found.name.clone()).filter(|_| namesakes().count() == 1),
        file.filter(|_| files.count() == 1).map(spelled),
        Some(path.clone()),
        Some(format!("./{path}")),
    ];
    let numbered = (2..).map(|number| format!("{path} ({number})"));
    let mut names = candidates.into_iter().flatten().map(fitted).chain(numbered);
    let name = names.find(|name| !name.is_empty() && !taken.contains(name));
    name.expect("numbers do not run out")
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
