//! Bringing a new process to the point where it can play. None of this is on its clock.

use std::time::Duration;

use super::channel::Channel;
use super::failure::{Forfeit, Interrupt, MoveError};
use super::launcher::Launcher;
use super::player::Engine;
use super::timer::Timer;
use crate::archive::KAGGLE_TOP;
use crate::error::{Error, ErrorKind};
use crate::game::clock::{Clock, TimeControl, brief};
use crate::game::{History, NotAMove, Rules, Side};
use crate::model::{EngineSpec, Fault, MoveReport, Protocol};
use crate::os;
use crate::protocol::{Dialect, Request, add_words, param_words};
use crate::util::text::shorten;

/// A quiet position, which makes a bot load its model or compile its search.
const WARM_UP: &str = "46625377242715";
const WARM_UP_BUDGET: Duration = Duration::from_millis(10);

fn warm_up_position(rules: Rules) -> History {
    // No line is shorter than three, so these moves end no game.
    let moves = if rules.is_standard() { WARM_UP } else { "2332" };
    History::parse(moves, rules).expect("the warm-up position is legal")
}

/// The first request of a game, with limits of the engine's own kind that are soon used up.
pub fn quick_request(spec: &EngineSpec, moves: History) -> Request {
    let clock = Clock::start(spec.limits).reading().map(|_| TimeControl {
        base: 20 * WARM_UP_BUDGET,
        increment: Duration::ZERO,
    });
    Request {
        moves,
        new_game: true,
        budget: Some(WARM_UP_BUDGET),
        // A bot written for these limits may count on the words being there.
        clock,
        opponent_clock: clock,
        overage: Clock::start(spec.limits).overage(),
        nodes: spec.limits.nodes.map(|nodes| nodes.min(10_000)),
        depth: spec.limits.depth.map(|depth| depth.min(4)),
        seed: 0,
    }
}

/// A request for a trial, which is quick unless the engine counts on its usual time.
pub fn trial_request(spec: &EngineSpec, moves: History) -> Request {
    match spec.protocol {
        Protocol::Kaggle | Protocol::Riddles | Protocol::TheAiGames => {
            Request::under(&Clock::start(spec.limits), moves)
        }
        _ => quick_request(spec, moves),
    }
}

impl Engine {
    pub(super) fn spawn(spec: &EngineSpec, launcher: &Launcher) -> Result<Self, Error> {
        // A submission's protocol is known only once it is unpacked.
        (spec.ensure_fitting_rules())
            .map_err(|error| error.of_engine(&spec.name).of_kind(ErrorKind::Engine))?;
        let (process, output) = launcher.spawn(spec)?;
        let channel = Channel::new(spec, process, output).map_err(|error| {
            Error::new(format!("cannot listen to it: {error}"))
                .of_engine(&spec.name)
                .of_kind(ErrorKind::System)
        })?;
        Ok(Self {
            channel,
            words: param_words(&spec.as_started().params),
            params: spec.params.clone(),
            option_names: Vec::new(),
            new_options: None,
            dialect: Dialect::of(spec),
            rules: spec.rules,
            limits: spec.limits,
            startup: spec.startup,
            timeouts: 0,
        })
    }

    pub(super) async fn greet(
        &mut self,
        spec: &EngineSpec,
        launcher: &Launcher,
        timer: &mut Timer,
    ) -> Result<(), MoveError> {
        let spec = &*spec.as_started();
        if let Some(hello) = self.dialect.hello() {
            let spec = spec.revealed().map_err(Interrupt::Failed)?;
            self.shake_hands(&spec, &hello, timer).await?;
        } else if spec.protocol.is_site() {
            self.open_a_game(spec, timer).await?;
        } else {
            self.warm_up(spec, timer).await?;
        }
        let is_known = launcher.has_tried(spec) || launcher.is_single_use(spec);
        if spec.protocol == Protocol::Kaggle && !is_known {
            // For a second warm-up the shim runs the agent's file again, which Kaggle never does.
            match self.warm_up(spec, timer).await {
                Err(MoveError::Forfeit(_)) => {
                    launcher.note_single_use(spec);
                    return Ok(());
                }
                other => other?,
            }
        }
        let usage = self.channel.process.usage();
        usage.find_family();
        usage.check_memory();
        self.channel.check_memory()
    }

    /// All that can be asked of a site's bot is a real game, so this uses its process up.
    async fn open_a_game(&mut self, spec: &EngineSpec, timer: &mut Timer) -> Result<(), MoveError> {
        let request = Request::under(&spec.clock(), History::new(spec.rules));
        self.new_game(Side::Red, timer).await?;
        match self.ask(&request, spec.startup, timer).await {
            // The games will show a wrong move.
            Err(MoveError::Forfeit(forfeit)) if forfeit.fault == Fault::Illegal => Ok(()),
            answer => answer.map(drop),
        }
    }

    async fn warm_up(&mut self, spec: &EngineSpec, timer: &mut Timer) -> Result<(), MoveError> {
        let request = quick_request(spec, warm_up_position(spec.rules));
        let write = |out: &mut Vec<u8>| {
            self.dialect.write_request(&request, spec.startup, out);
            add_words(&self.words, out);
        };
        self.channel.send(write, spec.startup, timer).await?;
        let answered = self.skip_banner(&request, timer).await;
        self.channel.finish();
        answered
    }

    /// Reads as far as the first line that is meant as a move.
    async fn skip_banner(&mut self, request: &Request, timer: &mut Timer) -> Result<(), MoveError> {
        loop {
            let reply = self
                .next_reply(request.moves.position(), &mut MoveReport::default(), timer)
                .await?;
            // A long number is a banner. A short one is a wrong move, which the games will show.
            let digits = self
                .channel
                .line()
                .iter()
                .take_while(|byte| byte.is_ascii_digit());
            if reply != Err(NotAMove::Text) && digits.count() <= 2 {
                return Ok(());
            }
        }
    }

    /// The end of its standard error, and perhaps of its output, to follow a cause.
    pub(super) fn last_words(&self, with_output: bool) -> String {
        let (heard, stderr) = (
            if with_output {
                self.heard()
            } else {
                String::new()
            },
            self.stderr(),
        );
        let mut words = String::new();
        for (title, text) in [("it printed", &heard), ("its standard error ends", &stderr)] {
            let lines: Vec<_> = text
                .lines()
                .filter(|line| !line.trim().is_empty())
                .collect();
            if !lines.is_empty() {
                words += &format!("\n{title}:");
                words.extend(
                    lines[lines.len().saturating_sub(12)..]
                        .iter()
                        .map(|line| format!("\n    {}", shorten(line, 200))),
                );
            }
        }
        words
    }

    pub(super) fn explain_failed_start(&self, spec: &EngineSpec, forfeit: &Forfeit) -> Error {
        let heard = self.heard();
        let cause = match forfeit.fault {
            Fault::Timeout if self.dialect.is_line() => {
                format!("it gave no move within {} of starting", brief(spec.startup))
            }
            _ => format!("at start-up it {}", forfeit.detail),
        };
        let remedy = match forfeit.fault {
            Fault::Memory => "raise its `memory` limit".to_owned(),
            Fault::Crash
                if spec.protocol == Protocol::Kaggle && self.stderr().contains(KAGGLE_TOP) =>
            {
                format!(
                    "pack it with its files, and name that archive, as in `kaggle:submission.tar.gz`; only then does {KAGGLE_TOP} lead to them"
                )
            }
            Fault::Crash if spec.protocol == Protocol::Kaggle => {
                "fix the submission, or set `python` to an interpreter that has its packages"
                    .to_owned()
            }
            Fault::Crash if spec.is_function() => {
                "fix the function; it gets a Position, and returns a column from 1".to_owned()
            }
            Fault::Crash if spec.protocol.is_site() => format!(
                "fix what its standard error points to, and check that it speaks `{}`",
                spec.protocol.name()
            ),
            Fault::Timeout if spec.protocol.is_site() && heard.trim().is_empty() => format!(
                "flush standard output after every reply, or for a C program put `stdbuf -oL` before its command; \
                 check that it speaks `{}`",
                spec.protocol.name()
            ),
            Fault::Crash => {
                // A bot that fails on the warm-up only waits for input when it is run by hand.
                let request = match spec.protocol {
                    Protocol::Line => format!(" and type `{}`", self.channel.sent().trim_end()),
                    _ => String::new(),
                };
                format!(
                    "run `{}` by hand{request} to see why; an engine has to keep reading requests until its input ends",
                    os::join(&spec.as_started().command)
                )
            }
            _ if heard.trim().is_empty() => format!(
                "flush standard output after every reply (in Python, `print(column, flush=True)`); \
                 look for an endless loop; if the engine is only slow, raise its `startup`; if it does not speak `{}`, set its `protocol`",
                spec.protocol.name()
            ),
            _ => format!(
                "end each reply with a line break, and check that it speaks `{}`",
                spec.protocol.name()
            ),
        };
        Error::new(cause + &self.last_words(true))
            .of_engine(&spec.name)
            .remedy(remedy)
            .of_kind(ErrorKind::Engine)
    }
}
