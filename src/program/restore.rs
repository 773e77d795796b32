//! Making one engine of a stored run ready to play again, as the program that it was there.

use tempfile::TempDir;

use super::git::{self, Trees};
use crate::bots;
use crate::engine::{self, Context};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{EngineSpec, Plan};
use crate::store::{Frozen, Run};

/// Its files last as long as this does.
pub struct Revived {
    pub spec: EngineSpec,
    /// Its sandbox hides what the run's did.
    pub context: Context,
    _copy: Option<TempDir>,
    _trees: Option<Trees>,
}

/// Whether starting `spec` runs nothing but this executable, whoever wrote the run's manifest.
pub fn is_harmless(spec: &EngineSpec) -> bool {
    let is_bot = |bot| bots::validate(bot, &spec.command[1..], spec.rules).is_ok();
    spec.builtin().is_some_and(is_bot) && spec.env.is_empty() && spec.git.is_none()
}

/// Nothing is written in the folder of `run`, which may be playing. `spec` is one of its engines.
pub fn restore_engine(run: &Run, mut spec: EngineSpec, context: &Context) -> Result<Revived> {
    let (plan, name) = (&run.manifest.plan, spec.name.clone());
    let apart = if plan.league().is_some() {
        &[][..]
    } else {
        &plan.engines
    };
    let context = context.keeping_apart(apart, Some(&run.dir));
    let (mut copy, mut trees) = (None, None);
    let new_folder = || {
        TempDir::with_prefix("fourney-")
            .map_err(|error| Error::io("make a temporary folder", &std::env::temp_dir(), &error))
    };
    if let Some(member) = &spec.member {
        let root = copy.insert(new_folder()?).path();
        let dir = Frozen::of(&run.dir).lay_out(&member.files, root, &spec.dir);
        spec.dir = dir.map_err(|error| error.about_engine(&name))?;
    } else if is_harmless(&spec) {
        // It needs no file, and the run may come from another machine.
        spec.dir = copy.insert(new_folder()?).path().to_owned();
    } else if spec.git.is_some() {
        let mut alone = Plan {
            engines: vec![spec.clone()],
            kind: Default::default(),
            ..plan.clone()
        };
        trees = Some(git::build(&mut alone, |_| Ok(()), &context, &mut |_| {})?);
        let built = alone.engines.remove(0);
        if built.hashes != spec.hashes {
            return Err(changed(&name, "what it is built from"));
        }
        spec = built;
    }
    if !spec.dir.is_dir() {
        let cause = format!("its folder, {}, is gone", spec.dir.display());
        return Err(Error::new(cause)
            .remedy("put it back, or watch the run on the machine that played it")
            .about_engine(&name)
            .of_kind(ErrorKind::Engine));
    }
    if let Some(file) = engine::changed_program(&spec)? {
        return Err(changed(&name, &format!("`{file}`")));
    }
    let revision = format!("revision {}", context.bundled_revision()?);
    if spec.builtin().is_some() && spec.hashes.get(&spec.command[0]) != Some(&revision) {
        return Err(changed(&name, "this bundled bot"));
    }
    Ok(Revived {
        spec,
        context,
        _copy: copy,
        _trees: trees,
    })
}

fn changed(name: &str, what: &str) -> Error {
    let cause = format!("{what} has changed since the run, so it would be another opponent");
    Error::new(cause)
        .remedy("to play it as it is now, use `fourney play ENGINE --browser --from MOVES`")
        .about_engine(name)
        .of_kind(ErrorKind::Engine)
}
