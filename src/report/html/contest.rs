//! How a contest went: who was left out.

use super::labels::label;
use super::parts::{Card, Facts, Section};
use crate::results::standings::Summary;
use crate::util::text::gist;

pub fn section(summary: &Summary) -> Option<Section<'static>> {
    Section::new("Contest", [excluded(summary)])
}

fn excluded(summary: &Summary) -> Option<Card<'static>> {
    let facts = summary.excluded.iter().map(|entry| {
        let reason = format!("Does not {}: {}", entry.stage.name(), gist(&entry.reason));
        (label(&entry.name), reason)
    });
    let card = Card::new("Left out", "These entries played no game.").wide(true);
    (!summary.excluded.is_empty()).then(|| card.with(Facts(facts.collect())))
}
