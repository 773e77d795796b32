//! The two servers, and every address that each has. No address is the name of a file.

use std::path::PathBuf;
use std::sync::Arc;

use super::play::{Field, Play};
use super::server::{Request, Response, Server};
use super::watch::Watch;
use crate::error::{Error, ErrorKind, Result};
use crate::model::EngineSpec;
use crate::pages::live::View;
use crate::pages::versus::Opening;

/// The live report of a run, for as long as this lives.
pub struct Watcher {
    server: Server,
    key: String,
    watch: Arc<Watch>,
    play: Arc<Play>,
    has_folder: bool,
}

/// A game against one engine, likewise.
pub struct Playground {
    server: Server,
    play: Arc<Play>,
}

impl Watcher {
    /// Of the run, or the shards of one, in `places`.
    pub fn of(places: Vec<PathBuf>, port: Option<u16>) -> Result<Self> {
        let watch = new_watch()?;
        watch.follow_now(places)?;
        Self::start(watch, port)
    }

    /// Of a run that has yet to start.
    pub fn waiting(port: Option<u16>) -> Result<Self> {
        Self::start(new_watch()?, port)
    }

    fn start(watch: Watch, port: Option<u16>) -> Result<Self> {
        let (watch, play) = (Arc::new(watch), Arc::new(Play::default()));
        let key = format!("{:016x}", random()?);
        let shared = (watch.clone(), play.clone(), key.clone());
        let server = Server::start(port, move |request: &Request| {
            let (watch, play, key) = &shared;
            let field = || {
                let (run, key) = (Arc::new(watch.run()?), key.clone());
                Some(Field::Stored { run, key })
            };
            let answer = match (request.is_post, request.path.as_str()) {
                (false, "/") => Some(watch.page(View::Report)),
                (false, "/projector") => Some(watch.page(View::Projector)),
                (true, "/news") => Some(request.with_json(|asking| watch.news(asking))),
                (false, "/play") => field().map(|field| field.page(Opening::default())),
                (false, _) => None,
                (true, _) => field().map(|field| play.answer(request, &field)),
            };
            answer.unwrap_or_else(Response::not_found)
        })?;
        Ok(Self {
            server,
            key,
            watch,
            play,
            has_folder: false,
        })
    }

    pub fn address(&self) -> String {
        format!("{}?key={}", self.server.address(), self.key)
    }

    /// Names the folder of the run that it was waiting for.
    pub fn follow(&mut self, dir: PathBuf) {
        // A league starts more than once, and by then a look may be under way.
        if !std::mem::replace(&mut self.has_folder, true) {
            self.watch.follow_later(dir);
        }
    }

    /// Ends once the pages that are open have the run as it is now.
    pub fn finish(self) {
        self.watch.flush_clients();
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.play.tables.close();
    }
}

impl Playground {
    pub fn start(engine: EngineSpec, opening: Opening, port: Option<u16>) -> Result<Self> {
        let (play, field) = (Arc::new(Play::default()), Field::Given(Box::new(engine)));
        let shared = play.clone();
        let server = Server::start(port, move |request: &Request| {
            match (request.is_post, request.path.as_str()) {
                (false, "/") => field.page(opening),
                _ => shared.answer(request, &field),
            }
        })?;
        Ok(Self { server, play })
    }

    pub fn address(&self) -> String {
        self.server.address()
    }
}

impl Drop for Playground {
    fn drop(&mut self) {
        self.play.tables.close();
    }
}

fn new_watch() -> Result<Watch> {
    // Small enough for a script's numbers to hold exactly.
    Ok(Watch::new(1 + (random()? >> 16)))
}

fn random() -> Result<u64> {
    getrandom::u64().map_err(|error| {
        Error::new(format!("cannot get a random number: {error}")).of_kind(ErrorKind::System)
    })
}
