//! Which files are an engine's own, and so hidden from the others. All of it follows from settings,
//! which are the user's, and from the user's driver. Nothing follows from an engine's other files,
//! which may be anyone's.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf, is_separator};

use super::executable::{find_program, is_interpreter, listed_files, program_word};
use crate::model::{EngineSpec, Protocol};
use crate::os::{self, Sandbox, View};

/// The places that no engine of a run may see, unless they are its own. They have no links.
#[derive(Debug, Clone, Default)]
pub struct Private {
    run: Option<PathBuf>,
    engines: BTreeSet<PathBuf>,
    originals: BTreeSet<PathBuf>,
}

impl Private {
    pub fn add(&mut self, engines: &[EngineSpec], run: Option<&Path>) {
        self.run = run.and_then(|run| os::real_path(run).ok());
        if engines.iter().all(|spec| !spec.sandbox) {
            return;
        }
        for spec in engines {
            match &spec.entry {
                // Its copy is in the run's folder.
                Some(entry) => self.originals.extend(os::real_path(&entry.source)),
                None => {
                    let own = self.own_paths(spec).into_iter();
                    let own = own.filter(|path| !path.is_symlink());
                    self.engines
                        .extend(own.flat_map(|path| os::real_path(&path)));
                }
            }
        }
    }

    /// Hides these places in `view`, and `fourney` itself, which has a solver. What engines keep
    /// among the system's files stays, as other programs may need it.
    pub fn hide_in(&self, view: &mut View, sandbox: &Sandbox, fourney: Option<PathBuf>) {
        let is_apart = |path: &&PathBuf| !sandbox.system().shows(path);
        let fourney = fourney.and_then(|path| os::real_path(&path).ok());
        let always = self.run.iter().chain(&self.originals).chain(&fourney);
        for path in self.engines.iter().filter(is_apart).chain(always) {
            view.hide(path);
        }
    }

    /// The engine's own folder, and what its command and its `files` name.
    pub fn own_paths(&self, spec: &EngineSpec) -> Vec<PathBuf> {
        let mut paths = listed_files(spec).unwrap_or_default();
        if spec.entry.is_some() {
            // Its author wrote its command, so the words of that count for nothing.
            paths.push(spec.dir.clone());
            return paths;
        }
        let has_own_program = spec.protocol == Protocol::Kaggle
            || (spec.builtin().is_none() && installed_program(spec).is_none());
        let words = spec.command.iter().skip(usize::from(!has_own_program));
        // As in `--weights=net.pt`.
        let words = words.flat_map(|word| [&**word, word.split_once('=').unwrap_or_default().1]);
        let named = words.filter(|word| !word.is_empty());
        let named = named.map(|word| spec.dir.join(word).components().collect::<PathBuf>());
        let named: Vec<_> = named.filter(|path| path.exists()).collect();

        let runs_module = !has_own_program && spec.command.iter().any(|word| word == "-m");
        let main = named.iter().find(|path| !runs_module && path.is_file());
        let folder = match (&spec.git, main) {
            _ if spec.builtin().is_some() => None,
            // The driver's folder may hold the other entries and the solution.
            (None, _)
                if spec.member.is_none()
                    && let Some(matched) = &spec.matched =>
            {
                paths.extend(spec.launch.driver_files.iter().chain([matched]).cloned());
                None
            }
            (Some(git), _) if spec.member.is_none() => {
                let depth = git.engine_dir.iter().filter(|part| *part != ".").count();
                spec.dir.ancestors().nth(depth)
            }
            (_, Some(main)) => main.parent(),
            (_, None) => named.iter().all(|it| !it.is_dir()).then_some(&*spec.dir),
        };
        paths.extend(named.iter().cloned());
        if let Some(folder) = folder
            && let Ok(real) = os::real_path(folder)
        {
            // The links on the way to the folder are the user's, and those in it are not.
            let is_plain = |rest: &Path| rest.iter().all(|part| part != "..");
            paths.retain(|path| {
                !path.strip_prefix(folder).is_ok_and(is_plain)
                    || os::real_path(path).is_ok_and(|path| path.starts_with(&real))
            });
            paths.push(real);
        }
        paths.retain(|path| !os::is_shared_folder(path) && os::real_path(path).ok() != self.run);
        paths
    }
}

/// The engine's executable, if that is an interpreter or is found on the `PATH`.
pub(super) fn installed_program(spec: &EngineSpec) -> Option<PathBuf> {
    let is_interpreter = |path: PathBuf| is_interpreter(&path.to_string_lossy());
    let program = find_program(spec).ok()?;
    let is_on_path = !program_word(spec).contains(is_separator);
    (is_on_path || View::hops(&program).all(is_interpreter)).then_some(program)
}
