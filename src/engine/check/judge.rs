//! Asking the engine under trial, and saying what is wrong with a bad answer.

use super::finding::Verdict;
use super::mistakes;
use super::subject::Subject;
use crate::engine::protocol::Request;
use crate::engine::{Answer, Forfeit};
use crate::error::Result;
use crate::storage::schema::Fault;

/// A good answer, or the verdict on a bad one.
pub type Asked = std::result::Result<Answer, Verdict>;

impl Subject {
    /// Asks for a move. `remedy` is for a bad answer that is none of the classic mistakes.
    pub fn ask(&mut self, request: &Request, remedy: &str) -> Result<Asked> {
        let deadline = self.spec.limits.timeout + request.budget.unwrap_or_default();
        match self.session.ask(request, deadline)? {
            Ok(answer) => Ok(Ok(answer)),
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
        let plain = || Verdict::fail(format!("it {}", forfeit.detail), remedy);
        Ok(mistake.unwrap_or_else(plain).with_log(log))
    }
}
