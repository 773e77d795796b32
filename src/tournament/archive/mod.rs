//! Copying a stranger's folder or archive, within limits, so that nothing lands outside the copy.

mod read;
#[cfg(test)]
mod tests;
mod tree;

pub use read::{Packing, add_folder, add_tar};
pub use tree::{Quota, Tree};
