//! The keys of a field of entries.

use super::key::{Key, put};
use super::setting::Setting;
use crate::error::Result;
use crate::storage::schema::{Contest, Plan};

/// These may also be given when a run is resumed.
pub const ENTRIES: &[Key<ContestKeys>] = &[Key::switch(
    "keep-going",
    "Leave out the entries that do not build or start; one that stops starting later forfeits",
    |keys, it| put(&mut keys.keep_going, it.truth()?.then(|| it.clone())),
)];

#[derive(Debug, Default)]
pub struct ContestKeys {
    keep_going: Option<Setting>,
}

impl ContestKeys {
    /// Puts the keys in a plan, new or stored.
    pub fn apply(&self, plan: &mut Plan) -> Result<()> {
        if let Some(setting) = self.keep_going.as_ref().filter(|_| plan.gate.is_some()) {
            let error = setting.error("a gate needs both its engines");
            return Err(error.remedy(format!("leave out `{}`", setting.key)));
        }
        let Contest { keep_going, .. } = &mut plan.contest;
        *keep_going |= self.keep_going.is_some();
        Ok(())
    }
}
