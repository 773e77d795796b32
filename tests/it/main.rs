//! Tests of the `fourney` binary, on real processes. They share one executable to link only once.

mod check;
mod dialects;
mod import;
mod init;
mod kaggle;
mod merge;
mod oracle;
mod starters;
mod support;
