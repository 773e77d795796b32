//! What the two sides of a gate from git were made of.

use std::collections::HashSet;

use serde::Serialize;

use crate::model::{EngineSpec, Observed};

/// Which of the repository's files made each side.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct GateFiles {
    pub candidate: Observed,
    pub base: Observed,
}

impl GateFiles {
    pub(super) fn of(candidate: &EngineSpec, base: &EngineSpec) -> Option<Self> {
        let observed = |spec: &EngineSpec| spec.git.as_ref()?.observed.clone();
        Some(Self {
            candidate: observed(candidate)?,
            base: observed(base)?,
        })
    }

    /// The differing files that neither side read; `None` if that is not known.
    pub fn unread(&self) -> Option<Vec<String>> {
        let mut read = HashSet::new();
        for side in [&self.candidate, &self.base] {
            read.extend(
                side.loaded
                    .as_ref()?
                    .iter()
                    .chain(side.built_from.as_ref()?),
            );
        }
        Some(
            self.candidate
                .differing
                .iter()
                .filter(|file| !read.contains(file))
                .cloned()
                .collect(),
        )
    }
}
