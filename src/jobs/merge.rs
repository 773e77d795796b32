//! Joining shards into an ordinary run, with its standings and reports.

use std::path::{Path, PathBuf};

use super::outputs::{Ended, Outputs};
use crate::error::Result;
use crate::events::{Event, Notice};
use crate::standings::{Duplicates, Tally, Warning};
use crate::store::Merge;

pub fn merge(
    dirs: &[PathBuf],
    out: &Path,
    junit: Option<PathBuf>,
    on_event: &mut dyn FnMut(Event),
) -> Result<Ended> {
    let outputs = Outputs::prepare(junit)?;
    let mut merge = Merge::prepare(dirs, out)?;
    for dir in &merge.unstarted {
        on_event(Notice::UnstartedShard { dir: dir.clone() }.into());
    }
    let mut tally = Tally::new(&merge.run().manifest);
    let merged = match merge.join(|record| tally.add(record)) {
        Ok(merged) => merged,
        Err(error) => {
            merge.abandon();
            return Err(error);
        }
    };
    tally.set_hosts([&merge.run().manifest]);
    let mut summary = tally.summary();
    drop(tally);

    if merged.duplicates > 0 {
        summary
            .warnings
            .push(Warning::DuplicateGames(Duplicates::Overlap(
                merged.duplicates,
            )));
    }
    let missing = if summary.finished {
        &[][..]
    } else {
        &merged.missing
    };
    summary.missing_shards = Some(missing.to_vec());
    Ok(outputs.write(merge.run(), summary))
}
