//! Trials of an engine before it plays, and `check`.

mod board_trial;
pub mod check;
mod response;
mod site_trial;
mod sparring;
mod transcript;

pub use board_trial::ignores_board;
pub use response::expect_response;
pub use site_trial::name_site;
