//! Asking the engine under trial, and saying what is wrong with a bad answer.

use super::finding::{Stop, Tried, Verdict};
use super::subject::Subject;
use super::{kaggle, mistakes};
use crate::engine::{Answer, Forfeit};
use crate::error::Result;
use crate::model::Fault;
use crate::probe::scripted_games::{Script, Turn};
use crate::protocol::Request;

impl Subject {
    /// Asks for a move. `remedy` is for a bad answer that is none of the classic mistakes.
    pub fn ask(&mut self, request: &Request, remedy: &str) -> Tried<Answer> {
        let (sent, deadline) = self.timed(request);
        match self.session.ask(&sent, deadline)? {
            Ok(answer) => {
                self.slowest = self.slowest.max(answer.elapsed);
                let refused = answer.report.other.get(kaggle::WORD).into_iter();
                let refused = refused.flat_map(|names| names.split(','));
                self.refused_on_kaggle.extend(refused.map(str::to_owned));
                Ok(answer)
            }
            Err(forfeit) => Err(Stop::BadAnswer(
                self.judge(&forfeit, request, remedy)?.into(),
            )),
        }
    }

    /// Plays a game, and returns the engine's moves.
    pub fn play(&mut self, script: Script, remedy: &str) -> Tried<Vec<Turn>> {
        let game = script.play(&mut self.session)?;
        match game.forfeit {
            None => Ok(game.turns),
            Some((request, forfeit)) => {
                let remedy = format!("{remedy}; it was playing {}", script.side);
                Err(Stop::BadAnswer(
                    self.judge(&forfeit, &request, &remedy)?.into(),
                ))
            }
        }
    }

    pub fn judge(&mut self, forfeit: &Forfeit, request: &Request, remedy: &str) -> Result<Verdict> {
        let log = self.session.log();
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
                "fix what the end of its standard error, below, points to"
            }
            _ => remedy,
        };
        if let Some(cause) = self.session.engine().and_then(|it| it.likely_cause()) {
            let detail = forfeit.detail.trim_end_matches(&format!("; {cause}"));
            return Ok(Verdict::fail(format!("it {detail}"), cause).with_log(log));
        }
        let plain = || Verdict::fail(format!("it {}", forfeit.detail), remedy);
        Ok(mistake.unwrap_or_else(plain).with_log(log))
    }
}
