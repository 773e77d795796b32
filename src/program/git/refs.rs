//! The commits of a run's or a league's refs, and names for them that stay true.

use super::source::Recipe;
use crate::config::{Refs, Setting};
use crate::error::Result;
use crate::model::Plan;

/// Records in each engine of `refs` how it is made. In a league it may get another name.
pub fn resolve_refs(refs: &Refs, plan: &mut Plan) -> Result<()> {
    let Some((_, first)) = refs.engines.first() else {
        return Ok(());
    };
    let recipe = Recipe::new(&first.home, refs.build.as_ref(), &refs.copies)?;
    for (entered, reference) in &refs.engines {
        let Some(at) = plan.engines.iter().position(|it| it.name == *entered) else {
            continue;
        };
        recipe.resolve(&mut plan.engines[at], Some(&reference.setting))?;
        let written = reference.setting.text()?.trim();
        // A name from `--set` stays as it is.
        if reference.name(written).as_ref() != Some(entered) {
            continue;
        }
        let tag = format!("refs/tags/{written}");
        let is_tag = recipe
            .repository
            .ask(&["show-ref", "--verify", &tag])
            .is_ok();
        let name = (plan.engines[at].git.as_ref())
            .and_then(|git| reference.name(&lasting(written, &git.commit, is_tag)));
        if let Some(name) = name.filter(|name| name != entered) {
            rename(plan, at, name, &reference.setting)?;
        }
    }
    Ok(())
}

fn rename(plan: &mut Plan, at: usize, name: String, reference: &Setting) -> Result<()> {
    if plan.engines.iter().any(|other| other.name == name) {
        let error = reference.error(format!("two engines would be named `{name}`"));
        return Err(error.remedy("name each commit once"));
    }
    let spec = &mut plan.engines[at];
    if let Some(anchor) = plan.anchor.as_mut().filter(|it| it.name == spec.name) {
        anchor.name.clone_from(&name);
    }
    spec.name = name;
    Ok(())
}

/// A tag is its own name. What moves gets its commit: `main~2` is `main-1a2b3c4`.
fn lasting(written: &str, commit: &str, is_tag: bool) -> String {
    let start = written.split(['~', '^', '@', ':']).next();
    match start.filter(|start| !start.is_empty()).unwrap_or("HEAD") {
        _ if is_tag => written.to_owned(),
        _ if written.len() >= 4 && commit.starts_with(written) => format!("{commit:.7}"),
        start => format!("{start}-{commit:.7}"),
    }
}

#[cfg(test)]
mod tests {
    use super::lasting;

    #[test]
    fn a_name_stays_true_when_its_ref_moves() {
        let name = |written, is_tag| lasting(written, "1a2b3c4d5e6f", is_tag);
        assert_eq!(name("v1.2", true), "v1.2");
        assert_eq!(name("1a2b3c4d5", false), "1a2b3c4");
        assert_eq!(name("main~2", false), "main-1a2b3c4");
        assert_eq!(name("@", false), "HEAD-1a2b3c4");
    }
}
