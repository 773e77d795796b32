//! The one reader of CSV files and lists.

pub mod cell;
pub mod sheet;
