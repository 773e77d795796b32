//! Adding engines to a league, all of them or none.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::roster::{self, make_way};
use crate::config::{RunConfig, absolute};
use crate::engine::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::events::Event;
use crate::jobs::run::prepare;
use crate::model::{Additions, Contest, EngineSpec, MAX_MEMBERS, Manifest, Plan, Stage};
use crate::openings::Book;
use crate::os;
use crate::os::write_atomically;
use crate::program::broken::{self, Broken};
use crate::program::{Newcomer, detach, freeze, is_unchanged};
use crate::store::{self, FROZEN, Freezer, Frozen, JOURNAL, Listing, MANIFEST};
use crate::util::digest;
use crate::util::text::thousands;

/// The copy of a book that came from a file.
const BOOK: &str = "openings.txt";

/// Adds the engines of `config` to the league in `dir`, which the first call makes. With `replace`,
/// an engine may take the name of an earlier one.
pub fn add(
    dir: &Path,
    config: RunConfig,
    replace: bool,
    context: &Context,
    on_event: &mut dyn FnMut(Event),
) -> Result<Additions> {
    let (existed, is_new) = (dir.exists(), roster::conditions(dir)?.is_none());
    let added = Freezer::open(dir)
        .and_then(|freezer| add_with(freezer, dir, config, replace, &context.for_job(), on_event));
    if added.is_err() && is_new && !dir.join(MANIFEST).exists() {
        // What cannot be removed does not keep a later league from being made here.
        let _ = os::remove_folder(&if existed {
            dir.join(FROZEN)
        } else {
            dir.to_owned()
        });
    }
    added
}

fn add_with(
    mut freezer: Freezer,
    dir: &Path,
    mut config: RunConfig,
    replace: bool,
    context: &Context,
    on_event: &mut dyn FnMut(Event),
) -> Result<Additions> {
    let RunConfig { plan, book, .. } = &config;
    // Read again, now that no other `add` can change it.
    let stored = roster::conditions(dir)?;
    let members = stored.as_ref().map_or(&[][..], |plan| &plan.engines);
    check_fit(plan, stored.as_ref()).map_err(|error| error.in_file(dir))?;
    let namesake = |spec: &EngineSpec| {
        members
            .iter()
            .find(|member| member.name == spec.name)
            .filter(|_| !replace)
    };
    // A folder of checkpoints or a list of refs is added again as it grows.
    let is_series = !config.refs.engines.is_empty()
        || plan
            .engines
            .iter()
            .any(|it| it.entry.is_some() || it.matched.is_some());
    if !is_series && let Some(spec) = plan.engines.iter().find(|it| namesake(it).is_some()) {
        return Err(taken(&spec.name, dir));
    }
    if stored.is_none() {
        book.notices
            .iter()
            .for_each(|notice| on_event(notice.clone().into()));
    }
    // Submissions are built there, and go once they are frozen.
    config.out = Some(freezer.build_folder());
    let _built = prepare(&mut config, context, on_event)?;
    let RunConfig { mut plan, book, .. } = config;
    let engines = std::mem::take(&mut plan.engines);
    // Those that were left out are no part of the league, and may be added later.
    let Contest {
        mut excluded,
        keep_going,
        ..
    } = std::mem::take(&mut plan.contest);
    let anchor = plan.anchor.as_ref().map(|anchor| anchor.name.clone());

    let total = engines.len() as u64;
    let (mut newcomers, mut unchanged) = (Vec::new(), Vec::new());
    for (mut spec, done) in engines.into_iter().zip(1..) {
        let name = spec.name.clone();
        detach(&mut spec, context)?;
        match namesake(&spec) {
            Some(old) if is_unchanged(old, &spec) => unchanged.push(name),
            Some(_) => return Err(changed(&name, dir)),
            None => match freeze(spec, &mut freezer, &context.for_job(), on_event) {
                Ok(new) => newcomers.push(new),
                Err(error) => {
                    let error = if error.engine().is_some() {
                        error
                    } else {
                        error.about_engine(&name)
                    };
                    let is_last = done == total && newcomers.is_empty() && unchanged.is_empty();
                    let is_needed = is_last || anchor.as_ref() == Some(&name);
                    if !keep_going || is_needed || error.kind() != ErrorKind::Engine {
                        return Err(error);
                    }
                    let entry = Broken {
                        name,
                        stage: Stage::Start,
                        error,
                    }
                    .excluded();
                    on_event(broken::notice(&entry).into());
                    excluded.push(entry);
                }
            },
        }
        on_event(Event::step(done, total));
    }
    find_twins(members, &mut newcomers, &freezer.frozen);
    freezer.sync()?;

    let conditions = plan
        .league()
        .filter(|_| stored.is_none())
        .map(|league| (league.limits, plan.book.name.clone(), plan.rules));
    match stored {
        Some(_) => store::amend(dir, |manifest| {
            enrol(&mut manifest.plan, &mut newcomers, &plan)
        })?,
        None => create(dir, plan, &book, &newcomers)?,
    }
    let added = newcomers.into_iter().map(|new| new.addition).collect();
    Ok(Additions {
        dir: dir.to_owned(),
        conditions,
        added,
        unchanged,
        excluded,
    })
}

fn check_fit(wanted: &Plan, stored: Option<&Plan>) -> Result<()> {
    let conditions = |plan: &Plan| {
        (
            plan.league(),
            plan.rules,
            plan.seed,
            plan.book.sha256.clone(),
        )
    };
    if stored.is_some_and(|stored| conditions(stored) != conditions(wanted)) {
        return Err(
            Error::new("another fourney has just made the league, with other conditions")
                .remedy("add the engines again")
                .of_kind(ErrorKind::Conflict),
        );
    }
    Ok(())
}

fn taken(name: &str, dir: &Path) -> Error {
    Error::new(format!("the league already has an engine named `{name}`"))
        .in_file(dir)
        .remedy("give this one a name of its own, as in \"NEW_NAME=COMMAND\", or add --replace to retire the old one")
        .of_kind(ErrorKind::Conflict)
}

fn changed(name: &str, dir: &Path) -> Error {
    Error::new(format!("the league already has an engine named `{name}`, with other files or settings"))
        .in_file(dir)
        .remedy("leave it out, or put a name in front, as in \"NEW_NAME=COMMAND\"; --replace would retire every engine that this command names again")
        .of_kind(ErrorKind::Conflict)
}

/// Notes for each newcomer an earlier engine that is the same program.
fn find_twins(members: &[EngineSpec], newcomers: &mut [Newcomer], frozen: &Frozen) {
    let all: Vec<_> = members
        .iter()
        .chain(newcomers.iter().map(|new| &new.spec))
        .cloned()
        .collect();
    // Two builds of one commit are the same program too, even if their bytes differ.
    let as_builds: Vec<_> = all
        .iter()
        .map(|it| EngineSpec {
            member: None,
            ..it.clone()
        })
        .collect();
    let identities: Vec<_> = all
        .iter()
        .zip(&as_builds)
        .map(|(spec, build)| [spec.identity(), build.identity()])
        .collect();
    for (new, at) in newcomers.iter_mut().zip(members.len()..) {
        let is_twin = |&earlier: &usize| {
            let mut pairs = identities[earlier].iter().zip(&identities[at]);
            all[earlier].name != all[at].name
                && pairs.any(|(theirs, ours)| theirs.difference(ours).is_none())
        };
        if let Some(twin) = (0..at).find(is_twin).map(|earlier| &all[earlier]) {
            new.addition.differs_in = difference(&new.listing, twin, frozen);
            new.addition.same_as = Some(twin.name.clone());
        }
    }
}

/// A file that both have, in different versions.
fn difference(listing: &Listing, twin: &EngineSpec, frozen: &Frozen) -> Option<PathBuf> {
    let theirs = frozen.listing(&twin.member.as_ref()?.files).ok()?;
    let mut differing = listing
        .iter()
        .filter(|&(path, file)| theirs.get(path).is_some_and(|other| other != file));
    differing.next().map(|(path, _)| path.clone())
}

fn enrol(plan: &mut Plan, newcomers: &mut [Newcomer], wanted: &Plan) -> Result<()> {
    for new in newcomers {
        new.addition.replaced = make_way(plan, &new.spec.name);
        plan.engines.push(new.spec.clone());
    }
    if plan.engines.len() > MAX_MEMBERS {
        let cause = format!(
            "that makes {} engines, above a league's limit of {}",
            thousands(plan.engines.len() as u64),
            thousands(MAX_MEMBERS as u64)
        );
        return Err(Error::new(cause).remedy("add fewer, or start another league"));
    }
    plan.anchor = wanted.anchor.clone().or(plan.anchor.take());
    plan.name = wanted.name.clone().or(plan.name.take());
    Ok(())
}

/// The manifest comes last, as it is what makes the folder a league.
fn create(dir: &Path, mut plan: Plan, book: &Book, newcomers: &[Newcomer]) -> Result<()> {
    plan.engines = newcomers.iter().map(|new| new.spec.clone()).collect();
    if Path::new(&plan.book.name).is_absolute() {
        let copy = Path::new(FROZEN).join(BOOK);
        write_atomically(&dir.join(&copy), |out| {
            book.openings()
                .try_for_each(|opening| writeln!(out, "{opening}"))
        })?;
        plan.book.name = copy.display().to_string();
    }
    let journal = dir.join(JOURNAL);
    File::create(&journal).map_err(|error| Error::io("make the journal", &journal, &error))?;
    let mut manifest = Manifest::new(plan, None);
    // Two leagues that begin alike go on differently, so their games are not the same games.
    let unique = json!([
        manifest.run_id,
        manifest.started,
        absolute(dir)?,
        std::process::id()
    ]);
    manifest.run_id = format!("r{:.16}", digest::of_json(unique));
    store::write_manifest(dir, &manifest)
}
