//! The wire formats, without I/O.

mod dialect;
mod line;
mod options;
mod request;
mod ugi;
mod words;

pub use dialect::{Dialect, Reply, STRAY_OUTPUT_HINT, quote};
pub use line::{RULE_KEYS, add_words, is_reserved, param_words};
pub use options::Announced;
pub use request::{Request, Step};
pub use ugi::set_options;

#[cfg(test)]
mod tests;
