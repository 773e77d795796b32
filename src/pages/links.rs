//! Sentences with a link to the forfeited games that the page carries.

use askama::Template;

use crate::analysis::replays::{Choice, Replay};
use crate::model::Fault;
use crate::report::warnings::{self, WarningText};
use crate::standings::{Summary, Warning};

/// A text, which a link within the page may follow.
#[derive(Template)]
#[template(config = "src/pages/askama.toml", path = "linked.html")]
pub struct Linked {
    text: String,
    address: Option<String>,
}

/// A warning as the page gives it.
pub struct Notice {
    pub message: String,
    pub remedy: Linked,
}

impl Linked {
    pub fn plain(text: &str) -> Self {
        let (text, address) = (text.to_owned(), None);
        Self { text, address }
    }
}

impl Notice {
    fn new(WarningText { message, remedy }: WarningText, address: Option<&str>) -> Self {
        let (text, address) = (remedy, address.map(str::to_owned));
        let remedy = Linked { text, address };
        Self { message, remedy }
    }
}

fn carries(choice: &Choice, is_meant: impl Fn(&Replay) -> bool) -> bool {
    choice.games.iter().any(|game| is_meant(game))
}

pub fn conclusion(summary: &Summary, choice: &Choice) -> Linked {
    let failed = summary.gate.as_ref().and_then(|gate| gate.failed_game);
    let failed = failed.filter(|&number| carries(choice, |game| game.number == number));
    Linked {
        text: crate::report::conclusion(summary),
        address: failed.map(|number| format!("game={number}")),
    }
}

pub fn notice(warning: &Warning, choice: &Choice) -> Notice {
    let address = match warning {
        Warning::Forfeits(..) => {
            carries(choice, |it| it.fault.is_some()).then_some("ending=forfeit")
        }
        Warning::TimeLosses(..) => {
            carries(choice, |it| it.fault == Some(Fault::Timeout)).then_some("ending=timeout")
        }
        _ => None,
    };
    Notice::new(warnings::warning(warning), address)
}

/// In feedback, forfeits have a section of their own.
pub fn feedback_notice((text, is_of_forfeits): (WarningText, bool)) -> Notice {
    Notice::new(text, is_of_forfeits.then_some("faults"))
}
