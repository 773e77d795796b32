//! What is stored, and how it is kept.

mod folder;
mod game_set;
mod journal;
mod merge;
mod rounds;
pub mod schema;
mod writer;

pub use folder::{JOURNAL, MANIFEST, Run};
pub use game_set::GameSet;
pub use merge::Merge;
pub use writer::{Store, new_folder};
