//! What is stored, and how it is kept.

mod folder;
mod frozen;
mod game_set;
mod journal;
mod manifest;
mod merge;
mod rounds;
pub mod schema;
mod tail;
mod writer;

pub use folder::{JOURNAL, MANIFEST, Run, fault_file, is_record, is_run_file};
pub use frozen::{FROZEN, Freezer, Frozen, Listing};
pub use game_set::GameSet;
pub use manifest::{amend, write_manifest};
pub use merge::Merge;
pub use tail::{Change, Stamp, Tail};
pub use writer::{Store, new_folder};
