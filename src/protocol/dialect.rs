//! The referee's side of a conversation with one engine.

use std::time::Duration;

use super::{Reply, Request, Step, codingame, line, riddles, ugi};
use crate::game::clock::Limits;
use crate::game::{Grid, IllegalMove, NotAMove, Notation, Rules, Side};
use crate::model::{EngineSpec, Fault, MoveReport, Protocol};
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

    fn is_ugi(self) -> bool {
        matches!(self.protocol, Protocol::Ugi | Protocol::Uci)
    }

    /// What a new process is told first.
    pub fn hello(self) -> Option<Step> {
        self.is_ugi().then(|| ugi::hello(self.protocol))
    }

    /// What an engine is told before each game, off the clock.
    pub fn new_game(self, limits: Limits) -> Option<Step> {
        match self.protocol {
            Protocol::Line | Protocol::CodinGame | Protocol::Riddles | Protocol::TheAiGames => None,
            // With a bank, running the agent's file is part of its first move, as on Kaggle.
            Protocol::Kaggle => Some(Step {
                send: if limits.overage.is_zero() {
                    "reload\n"
                } else {
                    "unload\n"
                }
                .into(),
                expect: "ready",
            }),
            Protocol::Ugi | Protocol::Uci => Some(ugi::new_game(self.protocol)),
        }
    }

    /// What an engine is told off the clock before `request`, if that is its first in a game from an
    /// opening. A Kaggle agent may set itself up on the step that the opening skips.
    pub fn skipped_start(self, request: &Request, words: &str) -> Option<Step> {
        let plies = request.moves.len();
        (self.protocol == Protocol::Kaggle && request.new_game && plies >= 2).then(|| {
            let (moves, mut line) = (request.moves.prefix(plies % 2), b"begin ".to_vec());
            line::write_request(
                &Request { moves, ..*request },
                self.notation,
                None,
                &mut line,
            );
            line::add_words(words, &mut line);
            Step {
                send: String::from_utf8_lossy(&line).into_owned(),
                expect: "ready",
            }
        })
    }

    /// What a site's bot is told before its one game. It does not answer.
    pub fn introduce(self, side: Side, rules: Rules, limits: Limits, out: &mut Vec<u8>) {
        match self.protocol {
            Protocol::CodinGame => codingame::introduce(side, out),
            Protocol::Riddles | Protocol::TheAiGames => {
                riddles::introduce(self.protocol, side, rules, limits, out);
            }
            Protocol::Line | Protocol::Kaggle | Protocol::Ugi | Protocol::Uci => {}
        }
    }

    /// What an engine is told before its input is closed.
    pub fn farewell(self) -> &'static str {
        if self.is_ugi() { "quit\n" } else { "" }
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
            Protocol::CodinGame => codingame::write_request(request, out),
            Protocol::Riddles | Protocol::TheAiGames => {
                riddles::write_request(self.protocol, request, deadline, out);
            }
        }
    }

    /// How often an engine may try to name a legal move, and also time out in a game.
    pub fn tries(self) -> usize {
        match self.protocol {
            Protocol::TheAiGames => 3,
            _ => 1,
        }
    }

    /// The time for another try after a timeout, where that does not forfeit at once. TheAIGames
    /// adds the time per move to the empty bank, and asks again.
    pub fn time_after_timeout(self, limits: Limits) -> Option<Duration> {
        (self.protocol == Protocol::TheAiGames && limits.time.is_some())
            .then(|| riddles::bank(self.protocol, limits).increment)
    }

    /// Appends the request for another of its [`Self::tries`].
    pub fn write_again(self, request: &Request, deadline: Duration, out: &mut Vec<u8>) {
        riddles::write_turn(self.protocol, request, deadline, out);
    }

    /// Reads a line, adding to `report` whatever it says about the move.
    pub fn read(self, text: &[u8], position: &Grid, report: &mut MoveReport) -> Reply {
        let word = match self.protocol {
            Protocol::Line | Protocol::Kaggle => line::read(text, report),
            Protocol::Ugi | Protocol::Uci => Ok(ugi::read(text, report)),
            Protocol::CodinGame => return codingame::read(text, position, report),
            Protocol::Riddles | Protocol::TheAiGames => {
                return riddles::read(self.protocol, text, position);
            }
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
                format!("printed {reply}, which is no move{}", self.stray_hint()),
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

    /// Ends the message about anything printed that was not the move.
    pub fn stray_hint(self) -> &'static str {
        match self.protocol {
            Protocol::CodinGame => {
                "; print one line a turn, which starts with the action, and anything else to standard error"
            }
            Protocol::Riddles | Protocol::TheAiGames => {
                "; answer each `action move` with one line such as `place_disc 3`"
            }
            _ => STRAY_OUTPUT_HINT,
        }
    }

    fn notation_hint(self) -> String {
        if self.protocol == Protocol::Kaggle || self.protocol.is_site() {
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
