//! Tests of the `fourney` binary, on real processes. They share one executable to link only once.

mod architecture;
mod background;
mod check;
mod configuration;
mod dialects;
mod faults;
mod gate;
mod git;
mod html;
mod identity;
mod import;
mod init;
mod install;
mod interruptions;
mod kaggle;
mod keep_going;
mod library;
mod merge;
mod oracle;
mod report;
mod slurm;
mod snapshots;
mod starters;
mod stored_runs;
mod support;
mod tournament;
