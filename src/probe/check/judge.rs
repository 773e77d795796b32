//! Asking the engine under trial, and saying what is wrong with a bad answer.

use super::finding::Verdict;
use super::subject::Subject;
use super::{kaggle, mistakes};
use crate::engine::{Answer, Forfeit};
use crate::error::Result;
use crate::model::Fault;
use crate::protocol::Request;

/// A good answer, or the verdict on a bad one.
pub type Asked = std::result::Result<Answer, Verdict>;

impl Subject {
    /// Asks for a move. `remedy` is for a bad answer that is none of the classic mistakes.
    pub fn ask(&mut self, request: &Request, remedy: &str) -> Result<Asked> {
        let (mut sent, deadline) = self.timed(request);
        if self.needs_first_move && sent.new_game && sent.moves.len() >= 2 {
            let moves = sent.moves.prefix(sent.moves.len() % 2);
            if let Err(verdict) = self.ask(&Request { moves, ..*request }, remedy)? {
                return Ok(Err(verdict));
            }
            sent.new_game = false;
        }
        match self.session.ask(&sent, deadline)? {
            Ok(answer) => {
                self.slowest = self.slowest.max(answer.elapsed);
                let refused = answer.report.other.get(kaggle::WORD).into_iter();
                let refused = refused.flat_map(|names| names.split(','));
                self.refused_on_kaggle.extend(refused.map(str::to_owned));
                Ok(Ok(answer))
            }
            Err(forfeit)
                if self.has_no_openings
                    && !self.needs_first_move
                    && forfeit.detail.contains(kaggle::NO_OPENINGS) =>
            {
                self.needs_first_move = true;
                self.ask(request, remedy)
            }
            Err(forfeit) => self.judge(&forfeit, request, remedy).map(Err),
        }
    }

    pub fn judge(&mut self, forfeit: &Forfeit, request: &Request, remedy: &str) -> Result<Verdict> {
        let log = self.log();
        let complained = self
            .session
            .engine()
            .is_some_and(|engine| !engine.stderr().trim().is_empty());
        let mistake = mistakes::recognise(self, forfeit, request)?;
        self.is_hopeless = true;
        let remedy = match forfeit.fault {
            Fault::Timeout => {
                "look for an endless loop in the position below, or a search that ignores its limit; answer every request, and flush the answer"
            }
            Fault::Memory => "use less memory, or raise its `memory` limit",
            Fault::Crash if complained => {
                "mend what the end of its standard error, below, points to"
            }
            _ => remedy,
        };
        if let Some(cause) = self.session.engine().and_then(|it| it.likely_cause()) {
            let detail = forfeit.detail.trim_end_matches(&format!("; {cause}"));
            let cause = match cause.contains(kaggle::NO_OPENINGS) {
                true => format!("{cause} when it plays, and check it with `--rules kaggle`"),
                false => cause,
            };
            return Ok(Verdict::fail(format!("it {detail}"), cause).with_log(log));
        }
        let plain = || Verdict::fail(format!("it {}", forfeit.detail), remedy);
        Ok(mistake.unwrap_or_else(plain).with_log(log))
    }
}
