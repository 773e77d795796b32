//! Tests of the `fourney` binary, on real processes. They share one executable to link only once.

mod background;
mod check;
mod configuration;
mod dialects;
mod faults;
mod html;
mod import;
mod init;
mod interruptions;
mod kaggle;
mod library;
mod merge;
mod oracle;
mod starters;
mod stored_runs;
mod report;
mod support;
mod tournament;
