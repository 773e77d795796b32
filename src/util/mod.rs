//! Plumbing that knows nothing of Connect Four.

pub mod atomic;
pub mod cancel;
pub mod cell;
pub mod digest;
pub mod file;
pub mod file_name;
pub mod lock;
pub mod log;
pub mod lookalike;
pub mod random;
pub mod sheet;
pub mod text;
