//! Sentences with a link to the forfeited games that the page carries.

use askama::Template;

use crate::analysis::replays::Choice;
use crate::model::Fault;
use crate::report::warnings::{self, WarningText};
use crate::standings::{Summary, Warning};

/// A text, which a link within the page may follow.
#[derive(Template)]
#[template(config = "src/pages/askama.toml", path = "linked.html")]
pub struct Linked {
    pub text: String,
    pub address: Option<String>,
}

/// A warning's message and its remedy.
pub type Notice = (String, Linked);

pub fn conclusion(summary: &Summary, choice: &Choice) -> Linked {
    let failed = summary.gate.as_ref().and_then(|gate| gate.failed_game);
    let failed = failed.filter(|&number| choice.games.iter().any(|game| game.number == number));
    Linked {
        text: crate::report::conclusion(summary),
        address: failed.map(|number| format!("game={number}")),
    }
}

pub fn notice(warning: &Warning, choice: &Choice) -> Notice {
    let mut faults = choice.games.iter().filter_map(|game| game.fault);
    let address = match warning {
        Warning::Forfeits(..) => faults.next().map(|_| "ending=forfeit"),
        Warning::TimeLosses(..) => {
            (faults.any(|it| it == Fault::Timeout)).then_some("ending=timeout")
        }
        _ => None,
    };
    linked(warnings::warning(warning), address)
}

/// A warning whose remedy links to `address`.
pub fn linked(warning: WarningText, address: Option<&str>) -> Notice {
    let (text, address) = (warning.remedy, address.map(str::to_owned));
    (warning.message, Linked { text, address })
}
