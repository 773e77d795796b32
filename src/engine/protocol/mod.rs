//! The wire formats, without I/O.

mod dialect;
mod line;
mod request;
mod ugi;
mod words;

pub use dialect::{Dialect, Reply, STRAY_OUTPUT_HINT, quote};
pub use request::{Request, Step};

#[cfg(test)]
mod tests;
