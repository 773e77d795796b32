//! What the page is put together from: sections of cards, and the cards' plainer contents.

use std::fmt::Display;

use askama::Template;

use crate::report::Table;

/// A part of the page that the navigation leads to.
#[derive(Template)]
#[template(config = "src/pages/askama.toml", path = "section.html")]
pub struct Section<'a> {
    pub title: &'static str,
    cards: Vec<Card<'a>>,
}

/// One subject in a frame. Two stand side by side where there is room.
pub struct Card<'a> {
    title: String,
    note: String,
    is_wide: bool,
    /// Only templates get in, so each has escaped its own texts.
    contents: Vec<Box<dyn Display + 'a>>,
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

impl<'a> Section<'a> {
    /// `None` without a card.
    pub fn new(
        title: &'static str,
        cards: impl IntoIterator<Item = Option<Card<'a>>>,
    ) -> Option<Self> {
        let cards: Vec<_> = cards.into_iter().flatten().collect();
        (!cards.is_empty()).then_some(Self { title, cards })
    }
}

impl<'a> Card<'a> {
    /// `note` says how to read the card.
    pub fn new(title: impl Into<String>, note: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            note: note.into(),
            is_wide: false,
            contents: Vec::new(),
        }
    }

    pub fn with(mut self, content: impl Template + 'a) -> Self {
        self.contents.push(Box::new(content));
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
