//! Games under different rules say nothing of each other, so they are never pooled.

use std::path::Path;

use crate::error::{Error, ErrorKind, Result};
use crate::game::Rules;

/// The rules of the first source, and its path.
#[derive(Default)]
pub struct CommonRules<'a>(Option<(Rules, &'a Path)>);

impl<'a> CommonRules<'a> {
    pub fn admit(&mut self, rules: Rules, source: &'a Path) -> Result<()> {
        let &mut (common, first) = self.0.get_or_insert((rules, source));
        if rules == common {
            return Ok(());
        }
        let cause = format!(
            "games under different rules are never pooled: {rules} here, and {common} in {}",
            first.display()
        );
        Err(Error::new(cause)
            .in_file(source)
            .remedy("report on them apart; a file that names no rules has the standard ones, unless --board, --connect or --steal gives others")
            .of_kind(ErrorKind::Conflict))
    }
}
