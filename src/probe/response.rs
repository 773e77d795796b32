//! Whether an engine's parameters change its play, found out before a tuning's first game.

use std::time::{Duration, Instant};

use crate::engine::{Context, Session};
use crate::error::{Error, ErrorKind, Result};
use crate::events::{Event, Notice};
use crate::game::clock::{Clock, TimeControl};
use crate::game::{History, Move};
use crate::model::{EngineSpec, Plan, Protocol, Route, Tune};
use crate::openings::Book;
use crate::protocol::Request;
use crate::util::random::Random;

/// A parameter that changes no move in this many positions is considered to have no effect.
const ENOUGH_POSITIONS: usize = 300;
/// With fewer positions than this, there is no warning.
const FEWEST_POSITIONS: usize = 20;
const PATIENCE: Duration = Duration::from_secs(5);
const LONGEST_BUDGET: Duration = Duration::from_millis(10);
/// How often a difference has to repeat, so that an engine's own randomness does not explain it.
const REPEATS: usize = 4;
/// The same for an engine whose moves vary. It gets hundreds of tries, and a coin passes one in 4ⁿ.
const ERRATIC_REPEATS: usize = 10;

/// A move and its score. `None` for a forfeit.
type Reply = Option<(Move, Option<serde_json::Number>)>;

/// Asks for the same moves at the start and at the ends of each range. It refuses an engine that
/// always answers alike, and warns of the parameters that show no effect.
pub fn ensure_response(
    plan: &Plan,
    book: &Book,
    context: &Context,
    on_event: &mut dyn FnMut(Event),
) -> Result<()> {
    let Some(tune) = plan.tune() else {
        return Ok(());
    };
    let spec = EngineSpec {
        name: tune.engine.clone(),
        ..plan.engines[0].clone()
    };
    let mut probe = Probe {
        session: Session::start(spec.clone(), context)?,
        spec: &spec,
        tune,
        since: Instant::now(),
        is_erratic: false,
    };
    if spec.route() == Route::Options {
        probe.ensure_options()?;
    }
    let (mut silent, mut positions): (Vec<_>, _) = ((0..tune.parameters.len()).collect(), 0);
    let mut random = Random::new(&[plan.seed]);
    while !silent.is_empty() && positions < ENOUGH_POSITIONS {
        let opening = book.opening(random.below(book.info.size as usize));
        let Some(game) = probe.game(opening, &mut random)? else {
            break;
        };
        for index in silent.clone() {
            if probe.responds(index, &game)? {
                silent.retain(|&other| other != index);
            }
        }
        if probe.is_late() {
            break;
        }
        positions += game.len();
    }

    if silent.len() == tune.parameters.len() && positions >= ENOUGH_POSITIONS && !probe.is_erratic {
        let cause = format!(
            "it ignores its parameters: in {positions} positions it gave the same moves at both ends of every range"
        );
        let error = Error::new(cause).about_engine(&spec.name);
        return Err(error.remedy(remedy(&spec, tune)).of_kind(ErrorKind::Engine));
    }
    if !silent.is_empty() && positions >= FEWEST_POSITIONS {
        let name = |index: usize| tune.parameters[index].name.clone();
        let notice = Notice::NoResponse {
            engine: spec.name.clone(),
            parameters: silent.into_iter().map(name).collect(),
            positions: positions as u64,
            is_erratic: probe.is_erratic,
        };
        on_event(notice.into());
    }
    Ok(())
}

fn remedy(spec: &EngineSpec, tune: &Tune) -> String {
    let name = &tune.parameters[0].name;
    let way = match spec.route() {
        Route::Words if spec.protocol == Protocol::Kaggle => {
            format!("read each from the configuration, as `configuration.get(\"{name}\", 1)`")
        }
        Route::Words => format!(
            "read each from the request, where it is a word such as `{name}={}`, or put `{{{name}}}` in the command",
            spec.params[name]
        ),
        Route::Options => "let `setoption` change them between games".to_owned(),
        Route::Placeholders => "check that it reads them where their placeholders stand".to_owned(),
    };
    format!("{way}\nif it does, they may need a higher limit or wider ranges to change a move")
}

struct Probe<'a> {
    session: Session,
    spec: &'a EngineSpec,
    tune: &'a Tune,
    since: Instant,
    /// It has answered one request in two ways.
    is_erratic: bool,
}

impl Probe<'_> {
    fn is_late(&self) -> bool {
        self.since.elapsed() > PATIENCE
    }

    /// The handshake refuses a range that goes beyond the option's own.
    fn ensure_options(&mut self) -> Result<()> {
        for end in [0, 1] {
            let ends = self.tune.parameters.iter().map(|it| [it.min, it.max][end]);
            if self.set(&ends.collect::<Vec<_>>())? {
                self.session.restart()?.ok();
            }
        }
        self.since = Instant::now();
        Ok(())
    }

    /// Says whether the engine is alive with these values.
    fn set(&mut self, values: &[f64]) -> Result<bool> {
        let mut params = self.spec.params.clone();
        params.extend(self.tune.params(values));
        Ok(self.session.set_params(params)?.is_ok())
    }

    fn ask(&mut self, values: &[f64], request: &Request) -> Result<Reply> {
        if !self.set(values)? {
            return Ok(None);
        }
        let deadline = Clock::start(self.spec.limits).deadline().min(PATIENCE);
        let answer = self.session.ask(request, deadline)?.ok();
        Ok(answer.map(|answer| (answer.played, answer.report.score)))
    }

    /// A game of the starting values against themselves. `None` if that is too slow or is forfeited.
    fn game(
        &mut self,
        mut moves: History,
        random: &mut Random,
    ) -> Result<Option<Vec<(Request, Reply)>>> {
        let (starts, mut game) = (self.tune.starts(), Vec::new());
        while moves.position().end().is_none() {
            let whole = Request::under(&Clock::start(self.spec.limits), moves);
            let clock = whole.clock.map(|clock| TimeControl {
                base: clock.base.min(20 * LONGEST_BUDGET),
                increment: clock.increment.min(LONGEST_BUDGET / 2),
            });
            // A Kaggle agent may keep back more than so short a time, and not search at all.
            let longest = match self.spec.protocol {
                Protocol::Kaggle => Duration::MAX,
                _ => LONGEST_BUDGET,
            };
            let request = Request {
                budget: whole.budget.map(|budget| budget.min(longest)),
                clock,
                opponent_clock: clock,
                seed: (random.next() >> 33) as u32,
                ..whole
            };
            let reply = self.ask(&starts, &request)?;
            let Some((played, _)) = reply.as_ref().filter(|_| !self.is_late()) else {
                return Ok(None);
            };
            moves.push(*played).expect("an answer is a legal move");
            game.push((request, reply));
        }
        Ok(Some(game))
    }

    /// Whether either end of one parameter's range changes a reply in the game.
    fn responds(&mut self, index: usize, game: &[(Request, Reply)]) -> Result<bool> {
        let (parameter, starts) = (&self.tune.parameters[index], self.tune.starts());
        let ends = [parameter.min, parameter.max];
        for end in ends.into_iter().filter(|&end| end != parameter.start) {
            let mut values = starts.clone();
            values[index] = end;
            'positions: for (request, usual) in game {
                if self.is_late() {
                    return Ok(false);
                }
                let reply = self.ask(&values, request)?;
                if reply == *usual {
                    continue;
                }
                // A forfeit is a response, and may be slow to repeat.
                let repeats = match reply {
                    None => 0,
                    Some(_) if self.is_erratic => ERRATIC_REPEATS,
                    Some(_) => REPEATS,
                };
                for _ in 0..repeats {
                    if self.ask(&starts, request)? != *usual
                        || self.ask(&values, request)? == *usual
                    {
                        self.is_erratic = true;
                        continue 'positions;
                    }
                }
                return Ok(true);
            }
        }
        Ok(false)
    }
}
