//! Sentences that lead to the forfeited games in the page, where a terminal names a folder.

use askama::Template;

use crate::analysis::replays::{Choice, Outline};
use crate::model::Fault;
use crate::report::warnings::{self, WarningText};
use crate::standings::{Summary, Warning};

/// How a sentence names the folder, and the replay in its place.
const PLACES: [(&str, &str); 2] = [
    ("The run's faults/ folder", "The replay below"),
    ("the run's faults/ folder", "the replay below"),
];

/// A text with at most one link within the page.
#[derive(Template)]
#[template(config = "src/pages/askama.toml", path = "linked.html")]
pub struct Linked {
    before: String,
    /// The address and the words.
    link: Option<(String, &'static str)>,
    after: String,
}

/// A warning as the page gives it.
pub struct Notice {
    pub message: String,
    pub remedy: Linked,
}

impl Linked {
    /// The text without a link.
    pub fn plain(text: &str) -> Self {
        Self {
            before: crate::util::text::shorten(text, 2000).into_owned(),
            link: None,
            after: String::new(),
        }
    }

    /// Puts a link in the place of `phrase`, if `text` has it.
    fn replacing(text: &str, phrase: &str, words: &'static str, address: &str) -> Option<Self> {
        let (before, after) = text.rsplit_once(phrase)?;
        Some(Self {
            link: Some((address.into(), words)),
            after: after.into(),
            ..Self::plain(before)
        })
    }

    /// The folder keeps its mention unless the page carries all that the text is about.
    fn to_replay(text: &str, address: &str, carried: usize, all: u64) -> Self {
        let link = |(folder, replay)| Self::replacing(text, folder, replay, address);
        match PLACES.into_iter().find_map(link).filter(|_| carried > 0) {
            Some(linked) if carried as u64 >= all => linked,
            Some(linked) => Self {
                after: format!(" or {}{}", PLACES[1].0, linked.after),
                ..linked
            },
            None => Self::plain(text),
        }
    }
}

fn carried(choice: &Choice, is_meant: impl Fn(&Outline) -> bool) -> usize {
    let games = choice.games.iter();
    games.filter(|game| is_meant(&game.outline)).count()
}

pub fn conclusion(summary: &Summary, choice: &Choice) -> Linked {
    let text = crate::report::conclusion(summary);
    let Some(number) = summary.gate.as_ref().and_then(|gate| gate.failed_game) else {
        return Linked::plain(&text);
    };
    let carried = carried(choice, |game| game.number == number);
    Linked::to_replay(&text, &format!("game={number}"), carried, 1)
}

pub fn notice(warning: &Warning, summary: &Summary, choice: &Choice) -> Notice {
    let WarningText { message, remedy } = warnings::warning(warning);
    let forfeits = &summary.forfeits_by_kind;
    let remedy = match warning {
        Warning::Forfeits(..) => {
            let carried = carried(choice, |game| game.fault.is_some());
            Linked::to_replay(&remedy, "ending=forfeit", carried, forfeits.total())
        }
        Warning::TimeLosses(..) => {
            let carried = carried(choice, |game| game.fault == Some(Fault::Timeout));
            let all = forfeits.of(Fault::Timeout);
            Linked::to_replay(&remedy, "ending=timeout", carried, all)
        }
        _ => Linked::plain(&remedy),
    };
    Notice { message, remedy }
}

/// In feedback, forfeits have a section of their own.
pub fn feedback_notice(WarningText { message, remedy }: WarningText) -> Notice {
    let linked = Linked::replacing(&remedy, "Faults", "Faults", "faults");
    Notice {
        message,
        remedy: linked.unwrap_or_else(|| Linked::plain(&remedy)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::standings::TimeLossCause::{IgnoresClocks, IgnoresLimit, NoAnswer, Unknown};

    #[test]
    fn the_folder_is_named_only_for_games_that_the_page_lacks() {
        for cause in [NoAnswer, IgnoresClocks, IgnoresLimit, Unknown] {
            let remedy = warnings::time_loss_remedy(cause);
            let told = [0, 1, 2].map(|carried| {
                let html = Linked::to_replay(remedy, "ending=timeout", carried, 2).to_string();
                (html.contains("#ending=timeout"), html.contains("faults/"))
            });
            assert_eq!(told, [(false, true), (true, true), (true, false)]);
        }
    }
}
