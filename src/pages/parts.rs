//! What the page is put together from: sections of cards, and the cards' plainer contents.

use std::fmt::Display;

use askama::Template;

use crate::report::Table;

/// A part of the page that the navigation links to. It shows nothing if it has no cards.
#[derive(Template)]
#[template(config = "src/pages/askama.toml", path = "section.html")]
pub struct Section {
    pub title: &'static str,
    pub cards: Vec<Card>,
}

/// One subject in a frame. Two stand side by side where there is room.
pub struct Card {
    title: String,
    note: String,
    is_wide: bool,
    /// Markup from templates, which have escaped their own texts.
    contents: Vec<String>,
}

/// A table as the text report has it.
#[derive(Template)]
#[template(config = "src/pages/askama.toml", path = "table.html")]
pub struct Grid(pub Table);

/// Text that keeps its lines, with its class in the style sheet.
#[derive(Template)]
#[template(config = "src/pages/askama.toml", path = "pre.html")]
pub struct Pre(pub &'static str, pub String);

/// A paragraph for each.
#[derive(Template)]
#[template(config = "src/pages/askama.toml", path = "sentences.html")]
pub struct Sentences(pub Vec<String>);

/// Labelled figures.
#[derive(Template)]
#[template(config = "src/pages/askama.toml", path = "facts.html")]
pub struct Facts<Label: Display>(pub Vec<(Label, String)>);

impl Facts<&'static str> {
    /// Those of `facts` that have a value.
    pub fn known(facts: impl IntoIterator<Item = (&'static str, Option<String>)>) -> Self {
        let known = |(name, fact): (_, Option<_>)| Some((name, fact?));
        Self(facts.into_iter().filter_map(known).collect())
    }
}

impl Section {
    pub fn new(title: &'static str) -> Self {
        let cards = Vec::new();
        Self { title, cards }
    }

    pub fn with(mut self, cards: impl IntoIterator<Item = Card>) -> Self {
        self.cards.extend(cards);
        self
    }
}

impl Card {
    /// `note` says how to read the card.
    pub fn new(title: impl Into<String>, note: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            note: note.into(),
            is_wide: false,
            contents: Vec::new(),
        }
    }

    pub fn with(mut self, content: impl Template) -> Self {
        self.contents.push(content.to_string());
        self
    }

    /// Gives the card a row to itself.
    pub fn wide(self, is_wide: bool) -> Self {
        Self { is_wide, ..self }
    }
}

/// A figure that stands out from what follows it in brackets.
#[derive(Template)]
#[template(config = "src/pages/askama.toml", path = "figure.html")]
pub struct Figure<'a> {
    main: &'a str,
    aside: &'a str,
}

impl<'a> Figure<'a> {
    pub fn new(text: &'a str) -> Self {
        let (main, aside) = text.split_once(" (").unwrap_or((text, ""));
        Self {
            main,
            aside: aside.trim_end_matches(')'),
        }
    }
}
