//! Tests of the `fourney` binary, on real processes. They share one executable to link only once.

mod import;
mod init;
mod oracle;
mod support;
