//! The wire formats, without I/O.

mod request;

pub use request::Request;
