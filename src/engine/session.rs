//! One engine, driven by blocking calls, for commands that play no tournament.

use std::time::Duration;

use tokio::runtime::Runtime;

use super::context::Context;
use super::failure::{Forfeit, Interrupt, MoveError, Retries};
use super::launcher::Launcher;
use super::player::{Answer, Engine};
use super::timer::Timer;
use crate::error::{Error, ErrorKind, Result};
use crate::game::History;
use crate::model::{EngineSpec, Fault, Params};
use crate::protocol::Request;
use crate::util::cancel::cancelled;

/// An engine that is started again when it is next needed after a forfeit.
pub struct Session {
    spec: EngineSpec,
    /// Kept after a forfeit, for what it can tell.
    engine: Option<Engine>,
    is_sound: bool,
    /// The game that the process is playing, as far as its own last move.
    game: Option<History>,
    launcher: Launcher,
    timer: Timer,
    runtime: Runtime,
}

impl Session {
    pub fn start(spec: EngineSpec, context: &Context) -> Result<Self> {
        let mut session = Self::new(spec, context)?;
        session
            .restart()?
            .map_err(|forfeit| session.explain(&forfeit))?;
        if let Err(forfeit) = session.try_rules()? {
            let engine = session.engine().expect("only a started engine forfeits");
            return Err(engine.explain_ignored_rules(&session.spec, &forfeit));
        }
        Ok(session)
    }

    /// Fails if the engine shows that it ignores the rules.
    pub fn try_rules(&mut self) -> Result<Result<(), Forfeit>> {
        let mut retries = Retries::default();
        loop {
            if !self.is_sound {
                self.restart()?.map_err(|forfeit| self.explain(&forfeit))?;
            }
            let engine = self.engine.as_mut().expect("it has just been started");
            let tried = (self.runtime).block_on(engine.try_rules(
                &self.spec,
                &self.launcher,
                &mut self.timer,
            ));
            if let Some(result) = self.settle(tried)? {
                return Ok(result);
            }
            retries.allow()?;
        }
    }

    /// A session whose engine has not been started.
    pub fn new(spec: EngineSpec, context: &Context) -> Result<Self> {
        // Now, since a caller may go on to watch or end all that its engine's start sets going.
        let unpacked = context.unpacked.folder(&spec);
        unpacked.map_err(|error| error.of_engine(&spec.name).of_kind(ErrorKind::Engine))?;
        let (timer, runtime) = Timer::with_runtime(context.cancel.clone())?;
        Ok(Self {
            spec,
            engine: None,
            is_sound: false,
            game: None,
            launcher: Launcher::new(context)?,
            timer,
            runtime,
        })
    }

    /// Changes how long the engine may take to start, and to get ready for a game.
    pub fn set_startup(&mut self, startup: Duration) {
        self.spec.startup = startup;
        if let Some(engine) = &mut self.engine {
            engine.startup = startup;
        }
    }

    /// Gives the engine's parameters other values, from its next game on.
    pub fn set_params(&mut self, params: Params) -> Result<Result<(), Forfeit>> {
        self.spec.params = params;
        let engine = self.engine.as_mut().filter(|_| self.is_sound);
        match engine.is_some_and(|it| it.set_params(&self.spec.params, self.spec.route())) {
            true => Ok(Ok(())),
            false => self.restart(),
        }
    }

    /// Starts a fresh process, and takes it through the handshake and the warm-up.
    pub fn restart(&mut self) -> Result<Result<(), Forfeit>> {
        let mut retries = Retries::default();
        loop {
            self.spawn()?;
            let engine = self.engine.as_mut().expect("it has just been started");
            let greeted =
                self.runtime
                    .block_on(engine.greet(&self.spec, &self.launcher, &mut self.timer));
            if let Some(result) = self.settle(greeted)? {
                return Ok(result);
            }
            retries.allow()?;
        }
    }

    fn spawn(&mut self) -> Result<()> {
        (self.engine, self.game, self.is_sound) = (None, None, false);
        let _inside = self.runtime.enter();
        self.engine = Some(Engine::spawn(&self.spec, &self.launcher)?);
        Ok(())
    }

    /// Whether the process can take `request`. A single-use process has only one game, and a site's
    /// bot has to see every move of it.
    fn can_go_on(&self, request: &Request) -> bool {
        let continues = |game: History| {
            let is_next = request.moves.len() == game.len() + 1 && request.moves.starts_with(&game);
            !request.new_game && (is_next || !self.spec.protocol.is_site())
        };
        self.is_sound
            && (!self.launcher.is_single_use(&self.spec) || self.game.is_some_and(continues))
    }

    /// Asks for a move, announcing a new game first if the request says so.
    pub fn ask(
        &mut self,
        request: &Request,
        deadline: Duration,
    ) -> Result<Result<Answer, Forfeit>> {
        let mut retries = Retries::default();
        loop {
            let is_fresh = !self.can_go_on(request);
            if is_fresh && self.spec.needs_empty_board() && request.moves.len() > 1 {
                return Ok(Err(Forfeit {
                    fault: Fault::Protocol,
                    detail: "does not read the board, so it cannot take up a game that has begun"
                        .into(),
                }));
            }
            if is_fresh && !self.launcher.is_single_use(&self.spec) {
                self.restart()?.map_err(|forfeit| self.explain(&forfeit))?;
            }
            // The restart may just have found this out.
            if is_fresh && self.launcher.is_single_use(&self.spec) {
                self.spawn()?;
            }
            let request = Request {
                new_game: request.new_game || is_fresh,
                ..*request
            };
            let (engine, timer) = (
                self.engine.as_mut().expect("it has just been started"),
                &mut self.timer,
            );
            let answer = self.runtime.block_on(async {
                // Lets the runtime notice anything printed since the last call.
                tokio::task::yield_now().await;
                if request.new_game {
                    engine
                        .new_game(request.moves.position().to_move(), timer)
                        .await?;
                }
                engine.ask(&request, deadline, timer).await
            });
            if let Some(result) = self.settle(answer)? {
                let played = result.as_ref().ok().map(|answer| answer.played);
                self.game = played.and_then(|played| request.moves.then(played).ok());
                return Ok(result);
            }
            retries.allow()?;
        }
    }

    /// Waits for `patience`, and fails if the engine printed a reply that nobody asked for.
    pub fn listen(&mut self, patience: Duration) -> Result<Result<(), Forfeit>> {
        self.runtime.block_on(self.timer.pause(patience));
        let silence = self
            .engine
            .as_mut()
            .filter(|_| self.is_sound)
            .map(Engine::ensure_silence);
        Ok(silence
            .map(|silence| self.settle(silence))
            .transpose()?
            .flatten()
            .unwrap_or(Ok(())))
    }

    pub fn set_reads_board(&mut self, reads_board: bool) {
        self.spec.reads_board = Some(reads_board);
    }

    pub fn spec(&self) -> &EngineSpec {
        &self.spec
    }

    /// The engine, for what it printed, also after a forfeit.
    pub fn engine(&self) -> Option<&Engine> {
        self.engine.as_ref()
    }

    /// Ends the engine, and says whether it quit when told.
    pub fn quit(&mut self) -> bool {
        self.is_sound = false;
        Engine::quit_all(self.engine.take())
    }

    /// `None` if the call has to be made again.
    fn settle<T>(&mut self, result: Result<T, MoveError>) -> Result<Option<Result<T, Forfeit>>> {
        self.is_sound = result.is_ok();
        match result {
            Ok(value) => Ok(Some(Ok(value))),
            Err(MoveError::Forfeit(forfeit)) => Ok(Some(Err(forfeit))),
            Err(MoveError::Interrupt(Interrupt::Failed(error))) => Err(error),
            Err(MoveError::Interrupt(Interrupt::Stopped)) => Err(cancelled()),
            Err(MoveError::Interrupt(Interrupt::Suspended)) => Ok(None),
        }
    }

    /// The error for an engine that did not start.
    pub fn explain(&self, forfeit: &Forfeit) -> Error {
        self.engine
            .as_ref()
            .expect("only a started engine forfeits")
            .explain_failed_start(&self.spec, forfeit)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if self.is_sound {
            self.quit();
        }
    }
}
