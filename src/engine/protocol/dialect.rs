//! The referee's side of a conversation with one engine.

use std::time::Duration;

use super::{Request, Step, line, ugi};
use crate::game::{Grid, IllegalMove, Move, NotAMove, Notation};
use crate::storage::schema::{EngineSpec, Fault, MoveReport, Protocol};
use crate::util::text::shorten;

/// Ends the message about anything printed that was not the move.
pub const STRAY_OUTPUT_HINT: &str =
    "; print one move for each request, and anything else to standard error or after a #";

/// How one engine is spoken to.
#[derive(Debug, Clone, Copy)]
pub struct Dialect {
    pub protocol: Protocol,
    pub notation: Notation,
    pub send_movetime: bool,
}

/// What one line from an engine amounts to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reply {
    /// A comment, a blank line or information.
    Nothing,
    /// Parsed, but not yet known to be legal.
    Move(Move),
    NotAMove(NotAMove),
}

impl Dialect {
    pub fn of(spec: &EngineSpec) -> Self {
        Self {
            protocol: spec.protocol,
            notation: spec.notation,
            send_movetime: spec.send_movetime,
        }
    }

    /// Whether this is `line` underneath, as the Kaggle shim speaks it.
    pub fn is_line(self) -> bool {
        matches!(self.protocol, Protocol::Line | Protocol::Kaggle)
    }

    /// What a new process is told first.
    pub fn hello(self) -> Option<Step> {
        (!self.is_line()).then(|| ugi::hello(self.protocol))
    }

    /// What an engine is told before each game, off the clock.
    pub fn new_game(self) -> Option<Step> {
        match self.protocol {
            Protocol::Line => None,
            Protocol::Kaggle => Some(Step {
                send: "reload\n".into(),
                expect: "ready",
            }),
            Protocol::Ugi | Protocol::Uci => Some(ugi::new_game(self.protocol)),
        }
    }

    /// What an engine is told before its input is closed.
    pub fn farewell(self) -> &'static str {
        if self.is_line() { "" } else { "quit\n" }
    }

    /// Appends a request for a move that forfeits after `deadline`.
    pub fn write_request(self, request: &Request, deadline: Duration, out: &mut Vec<u8>) {
        match self.protocol {
            Protocol::Line => line::write_request(request, self.notation, None, out),
            Protocol::Kaggle => line::write_request(request, self.notation, Some(deadline), out),
            Protocol::Ugi | Protocol::Uci => ugi::write_request(
                request,
                self.protocol,
                self.notation,
                self.send_movetime,
                out,
            ),
        }
    }

    /// Reads a line, adding to `report` whatever it says about the move.
    pub fn read(self, text: &[u8], position: &Grid, report: &mut MoveReport) -> Reply {
        let word = if self.is_line() {
            line::read(text, report)
        } else {
            Ok(ugi::read(text, report))
        };
        match word {
            Ok(None) => Reply::Nothing,
            Ok(Some(word)) => match self.notation.read(word, position) {
                Ok(played) => Reply::Move(played),
                // After `bestmove` any word is meant as a move.
                Err(NotAMove::Text) if !self.is_line() => Reply::NotAMove(NotAMove::NoSuchColumn),
                Err(why) => Reply::NotAMove(why),
            },
            Err(why) => Reply::NotAMove(why),
        }
    }

    /// The forfeit for a reply that was no move.
    pub fn refuse(self, text: &[u8], why: NotAMove) -> (Fault, String) {
        let reply = quote(text);
        match why {
            NotAMove::Text => (
                Fault::Protocol,
                format!("printed {reply}, which is no move{STRAY_OUTPUT_HINT}"),
            ),
            NotAMove::NoSuchColumn => (
                Fault::Illegal,
                format!(
                    "replied {reply}, which is no column{}",
                    self.notation_hint()
                ),
            ),
            NotAMove::WrongRow => (
                Fault::Illegal,
                format!(
                    "replied {reply}, but a disc would not land there; check that the engine's rules have gravity"
                ),
            ),
        }
    }

    /// The forfeit for a move that the board does not allow.
    pub fn refuse_illegal(self, text: &[u8], why: IllegalMove) -> (Fault, String) {
        let why = match why {
            IllegalMove::FullColumn(_) => format!("that column is full{}", self.notation_hint()),
            other => other.to_string(),
        };
        (
            Fault::Illegal,
            format!("replied {}, but {why}", quote(text)),
        )
    }

    fn notation_hint(self) -> String {
        if self.protocol == Protocol::Kaggle {
            return String::new();
        }
        let others: Vec<_> = Notation::ALL
            .iter()
            .filter(|&&other| other != self.notation)
            .map(|other| other.name())
            .collect();
        format!(
            "; if it does not write columns as {}, set its `notation` to one of {}",
            self.notation.name(),
            others.join(", ")
        )
    }
}

/// An engine's line, short enough for a message.
pub fn quote(text: &[u8]) -> String {
    format!(
        "`{}`",
        shorten(&String::from_utf8_lossy(text.trim_ascii()), 80)
    )
}
