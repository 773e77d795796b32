//! The files and folders that a pattern of `each` matches, in natural order and with their names.

use std::path::{Component, Path, PathBuf};

use super::setting::{Setting, absolute};
use crate::error::{Error, Result};
use crate::model::MAX_ENGINES;
use crate::os;

/// One file or folder. Nothing here depends on what else matches.
#[derive(Debug, Clone)]
pub struct Match {
    /// As the pattern spells it.
    pub path: PathBuf,
    /// The absolute folder that `path` is relative to.
    pub base: PathBuf,
    /// The parts of the path that have a wildcard in the pattern, without the file's extension.
    pub name: String,
    /// The folder above the last of those parts, as the pattern spells it.
    pub folder: String,
    /// What the first wildcard matched, absolute.
    pub top: PathBuf,
    /// Whether its engine's `files` have more than the match, which is put there to identify it.
    pub has_own_files: bool,
}

impl Match {
    pub fn absolute(&self) -> PathBuf {
        self.base.join(&self.path)
    }
}

/// Whether `text` is a plain path.
pub fn is_literal(text: &str) -> bool {
    !text.contains(['*', '?', '['])
}

/// What `pattern` matches: at least one path, and no more than a run has engines.
pub fn matches(pattern: &Setting) -> Result<Vec<Match>> {
    let base = absolute(&pattern.base)?;
    // A name may have brackets of its own.
    let is_path = pattern.path()?.exists();
    let text = pattern.text()?;
    let parts = parts(Path::new(text));
    let paths: Box<dyn Iterator<Item = glob::GlobResult>> = if is_path {
        Box::new(std::iter::once(Ok(base.join(text))))
    } else {
        let whole = Path::new(&glob::Pattern::escape(&base.to_string_lossy())).join(text);
        Box::new(glob::glob(&whole.to_string_lossy()).map_err(|error| {
            pattern
                .error(format!("this is no pattern: {}", error.msg))
                .remedy("write one such as 'ckpt/*.pt'")
        })?)
    };
    let mut found = Vec::new();
    for path in paths {
        let path = path.map_err(|error| Error::io("list", error.path(), error.error()))?;
        let relative = path.strip_prefix(&base).ok();
        let relative = relative.filter(|_| Path::new(text).is_relative());
        let path: PathBuf = self::parts(relative.unwrap_or(&path)).iter().collect();
        found.extend(named(path, &base, &parts, is_path));
        if found.len() > MAX_ENGINES {
            return Err(pattern
                .error(format!(
                    "this matches more than {MAX_ENGINES} paths, which is the limit on engines"
                ))
                .remedy("take fewer, as 'step-*000.pt' takes every thousandth step"));
        }
    }
    if found.is_empty() {
        return Err(nothing(pattern, text, &base));
    }
    let has_control = |found: &&Match| found.path.to_string_lossy().contains(char::is_control);
    if let Some(found) = found.iter().find(has_control) {
        return Err(pattern
            .error(format!(
                "it matches {:?}, which has a control character",
                found.path
            ))
            .remedy("rename that"));
    }
    found.sort_by(|a, b| alphanumeric_sort::compare_path(&a.path, &b.path));
    Ok(found)
}

fn nothing(pattern: &Setting, text: &str, base: &Path) -> Error {
    let cause = match Path::new(text).is_relative() {
        true => format!("nothing matches this in {}", base.display()),
        false => "nothing matches this".to_owned(),
    };
    pattern.error(cause).remedy(if text.starts_with('~') {
        "write the home folder out; `~` means nothing in a pattern"
    } else if text.starts_with('\'') {
        "put it in double quotes; cmd.exe hands single ones on as part of the pattern"
    } else if text.contains('{') {
        "a pattern has `*`, `**`, `?` and `[0-9]`, and no braces; `{}` goes in the engine's command"
    } else {
        "check the folder and the extension; `*` stays in one folder, and `**/*` goes below it"
    })
}

fn parts(path: &Path) -> Vec<String> {
    path.components()
        .filter(|part| *part != Component::CurDir)
        .map(|part| part.as_os_str().to_string_lossy().into_owned())
        .collect()
}

/// `None` for a hidden file or folder that `pattern` does not ask for, as in a shell.
fn named(path: PathBuf, base: &Path, pattern: &[String], is_path: bool) -> Option<Match> {
    let found = parts(&path);
    let is_wild = |part: &String| !is_path && !is_literal(part);
    let first = pattern.iter().position(is_wild);
    let after = pattern.iter().rev().position(is_wild).unwrap_or(0);
    let last = found.len().checked_sub(after + 1)?;
    // `**` stands for any number of folders, so the parts no longer line up.
    let is_deep = pattern.iter().any(|part| part == "**");
    let mut words: Vec<_> = (first.unwrap_or(last).min(last)..=last)
        .filter(|&at| is_deep || at == last || pattern.get(at).is_some_and(is_wild))
        .map(|at| found[at].as_str())
        .collect();
    let wants_hidden = |part: &String| is_wild(part) && part.starts_with('.');
    if first.is_some()
        && words.iter().any(|word| word.starts_with('.'))
        && !pattern.iter().any(wants_hidden)
    {
        return None;
    }
    if after == 0 {
        let file = words.last_mut()?;
        *file = stem(file, pattern.last()?, base.join(&path).is_file());
    }
    Some(Match {
        name: words.join("/"),
        folder: os::slashed(&PathBuf::from_iter(&found[..last])),
        top: base.join(PathBuf::from_iter(
            &found[..=first.unwrap_or(last).min(last)],
        )),
        base: base.to_owned(),
        has_own_files: false,
        path,
    })
}

/// `file` without the extension that its pattern spells out, or else without one of letters.
fn stem<'a>(file: &'a str, pattern: &str, is_file: bool) -> &'a str {
    let spelt = pattern.rsplit_once(['*', '?', ']']).and_then(|(_, end)| {
        let mut dots = end.match_indices('.').map(|(at, _)| &end[at..]);
        file.strip_suffix(dots.find(|rest| rest[1..].starts_with(char::is_alphabetic))?)
    });
    let plain = || {
        let (stem, extension) = file.rsplit_once('.').filter(|_| is_file)?;
        let is_letters = extension.chars().all(|c| c.is_ascii_alphabetic());
        is_letters.then(|| stem.strip_suffix(".tar").unwrap_or(stem))
    };
    spelt
        .or_else(plain)
        .filter(|stem| !stem.is_empty())
        .unwrap_or(file)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn names(pattern: &str, files: &[&str]) -> String {
        let folder = tempfile::tempdir().unwrap();
        for file in files {
            let path = folder.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, "").unwrap();
        }
        let pattern = Setting {
            base: folder.path().into(),
            ..Setting::flag("each", pattern)
        };
        let found = matches(&pattern).unwrap();
        assert!(found.iter().all(|found| found.absolute().exists()));
        let names: Vec<_> = found.into_iter().map(|found| found.name).collect();
        names.join(" ")
    }

    #[test]
    fn a_name_is_the_same_however_many_match() {
        let files = ["c/step-1000.pt", "c/step-900.pt", "c/.step-5.pt", "c/log"];
        for pattern in ["c/*.pt", "./c/step-*.pt", "c/*00.pt", "c/**/*.pt"] {
            assert_eq!(names(pattern, &files), "step-900 step-1000", "{pattern}");
            assert_eq!(names(pattern, &files[1..]), "step-900", "{pattern}");
        }
        assert_eq!(names("c/step-900.pt", &files), "step-900");
    }

    #[test]
    fn a_name_has_the_parts_that_can_differ() {
        let files = ["r/a/c/10/net.pt", "r/a/c/9/net.pt", "r/b/c/9/net.pt"];
        assert_eq!(names("r/a/c/*/net.pt", &files), "9 10");
        assert_eq!(names("r/*/c/*/net.pt", &files), "a/9 a/10 b/9");
        assert_eq!(names("r/*/", &files), "a b");
        assert_eq!(names("r/b/**/*.pt", &files), "c/9/net");
        assert_eq!(names("*.pth.tar", &["n_1.pth.tar"]), "n_1");
        assert_eq!(
            names("*", &["a.b.tar.gz", "bot-1.2", "j.doe/x", "m.ckpt-7"]),
            "a.b bot-1.2 j.doe m.ckpt-7"
        );
        assert_eq!(names("a [1].pt", &["a [1].pt"]), "a [1]");
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn any_pattern_is_refused_or_names_what_it_matches(text in "(c/|\\./|)(\\*|\\*\\*/|\\?|\\[[0-9é!-]{0,3}\\]?|[aé1]|\\.pt|\\.tar){1,4}/?") {
            let folder = tempfile::tempdir().unwrap();
            std::fs::create_dir_all(folder.path().join("c/é")).unwrap();
            for file in ["a", ".pt", "a.tar.pt", "c/1.pt", "c/é.pt", "c/é/.a", "c/é/a1"] {
                std::fs::write(folder.path().join(file), "").unwrap();
            }
            let pattern = Setting { base: folder.path().into(), ..Setting::flag("each", text) };
            match matches(&pattern) {
                Ok(found) => {
                    for found in found {
                        prop_assert!(!found.name.is_empty() && found.absolute().exists(), "{found:?}");
                    }
                }
                Err(error) => prop_assert!(error.help().is_some()),
            }
        }
    }
}
