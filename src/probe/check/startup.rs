//! Starting an engine, and finding out why it does not start.

use std::time::{Duration, Instant};

use super::finding::{Mistake, Verdict};
use super::mistakes::{self, replies};
use super::subject::{Subject, request};
use crate::engine::{Context, Forfeit, Session, Transcript, is_kaggle_agent};
use crate::error::Result;
use crate::game::clock::brief;
use crate::game::samples::after;
use crate::game::{NotAMove, Notation, Side};
use crate::model::{EngineSpec, Fault, Protocol};
use crate::os;
use crate::protocol::{Dialect, Reply};
use crate::util::file::read_file;

/// After this long, looking into the silence is quicker than waiting out `startup`.
const FIRST_WAIT: Duration = Duration::from_secs(2);

/// How long an engine gets to answer in another protocol or notation.
const SHORT_WAIT: Duration = Duration::from_secs(5);

/// More lines than this without an answer are not just a greeting.
const BABBLE: usize = 40;

/// A generous wait for something that has been seen to take `time`.
fn patience(time: Duration) -> Duration {
    FIRST_WAIT + 3 * time
}

/// The verdict on the start-up, and the engine if it started.
pub fn start(spec: &EngineSpec, context: &Context) -> Result<(Verdict, Option<Subject>)> {
    let mut session = Session::new(spec.clone(), context)?;
    let mut attempt = |wait: Duration| {
        session.set_startup(wait.min(spec.startup));
        let begun = Instant::now();
        let outcome = session.restart()?;
        session.set_startup(spec.startup);
        Result::Ok(outcome.map(|()| begun.elapsed()))
    };
    // The shim always flushes its output, so its silence is not investigated.
    let is_shim = spec.protocol == Protocol::Kaggle;
    let mut outcome = attempt(if is_shim { spec.startup } else { FIRST_WAIT })?;
    let mut mistake = None;
    if let Err(forfeit) = &outcome
        && !is_shim
    {
        let was_silent = forfeit.fault == Fault::Timeout;
        let transcript = greet_once(spec, context, spec.startup)?;
        // A site's bot may go on answering for ever at the end of its input.
        let answers_once = was_silent
            && is_answer(spec, &transcript.output)
            && replies(spec, &transcript.output).count() <= 1;
        if !answers_once {
            mistake = mistakes::unnamed_site(spec, context)?;
        }
        if mistake.is_none() && is_answer(spec, &transcript.output) {
            outcome = attempt(patience(transcript.elapsed))?;
            mistake = Some(held_back(spec));
        } else if mistake.is_none() {
            mistake = other_protocol(spec, context)?;
            // An engine that printed something and ended has shown how long it needs.
            let is_done = transcript.ended && !transcript.output.is_empty();
            let wait = if is_done {
                patience(transcript.elapsed)
            } else {
                spec.startup
            };
            if mistake.is_none() && was_silent && spec.startup > FIRST_WAIT {
                outcome = attempt(wait)?;
            }
        }
    }
    match outcome {
        Ok(time) => {
            let subject = Subject {
                spec: spec.clone(),
                context: context.clone(),
                session,
                patience: patience(time),
                is_hopeless: false,
                deterministic: None,
                reads_board: None,
                slowest: Duration::ZERO,
                refused_on_kaggle: Default::default(),
            };
            let state = match spec.protocol.is_site() {
                true => "it has made a first move",
                false => "ready",
            };
            let verdict = Verdict::pass(format!("{state} after {}", brief(time)));
            Ok((verdict, Some(subject)))
        }
        Err(forfeit) => Ok((failure(spec, context, &session, &forfeit, mistake)?, None)),
    }
}

fn failure(
    spec: &EngineSpec,
    context: &Context,
    session: &Session,
    forfeit: &Forfeit,
    suspected: Option<Verdict>,
) -> Result<Verdict> {
    let heard = session.heard();
    let is_silent = forfeit.fault == Fault::Timeout;
    let unfinished = heard.rsplit('\n').next().unwrap_or_default();
    let mistake = match suspected {
        Some(it) if it.mistake == Some(Mistake::WrongProtocol) => Some(it),
        _ if is_silent && is_answer(spec, unfinished.as_bytes()) => Some(Verdict::of(
            Mistake::NoLineBreak,
            "its reply never ends",
            "end each reply with a line break, and then flush",
        )),
        Some(it) if is_silent && !is_answer(spec, heard.as_bytes()) => Some(it),
        _ if is_silent => mistakes::wordy_reply(spec, &heard),
        // A bot that takes the digits for indices dies on the first 7.
        _ if (spec.protocol, spec.notation) == (Protocol::Line, Notation::FromOne) => {
            mistakes::other_notation(spec, context, SHORT_WAIT)?
        }
        _ => None,
    };
    Ok(match mistake {
        Some(verdict) => verdict.with_log(session.log()),
        None => {
            let error = session.explain(forfeit);
            let advice = error.help().unwrap_or_default();
            Verdict::fail(error.cause(), advice)
        }
    })
}

/// The least that makes an engine answer, and then ends the conversation.
pub fn greeting(spec: &EngineSpec) -> Vec<u8> {
    let dialect = Dialect::of(spec);
    let mut input = Vec::new();
    match dialect.hello() {
        Some(hello) => input.extend(hello.send.bytes()),
        None if spec.protocol.is_site() => {
            dialect.introduce(Side::Red, spec.rules, spec.limits, &mut input);
            dialect.write_request(&request(after(spec.rules, 0)), spec.startup, &mut input);
        }
        None => dialect.write_request(&request(after(spec.rules, 20)), spec.startup, &mut input),
    }
    input.extend(dialect.farewell().bytes());
    input
}

/// Whether `output` has an answer to the [`greeting`], even a wrong one.
fn is_answer(spec: &EngineSpec, output: &[u8]) -> bool {
    match Dialect::of(spec).hello() {
        Some(hello) => output
            .split(|&byte| byte == b'\n')
            .any(|line| line.trim_ascii() == hello.expect.as_bytes()),
        None => replies(spec, output).any(|it| it != Reply::NotAMove(NotAMove::Text)),
    }
}

/// What the engine says when its input ends straight after the greeting, which makes it flush
/// whatever it has held back.
fn greet_once(spec: &EngineSpec, context: &Context, wait: Duration) -> Result<Transcript> {
    Transcript::take(spec, context, &greeting(spec), wait, |it| {
        is_answer(spec, it) || replies(spec, it).count() > BABBLE
    })
}

fn held_back(spec: &EngineSpec) -> Verdict {
    let command = spec.command_line().to_lowercase();
    let ways = [
        (".py", "`print(column, flush=True)`"),
        ("java", "`System.out.flush()`"),
        (".rb", "`$stdout.sync = true`"),
    ];
    let how = ways.iter().find(|(sign, _)| command.contains(sign)).map_or(
        "`fflush(stdout)` in C, `std::endl` in C++, `flush=True` in Python",
        |&(_, how)| how,
    );
    let more = match spec.protocol.is_site() {
        true => "or for a C program put `stdbuf -oL` before its command",
        false => "and read one line at a time",
    };
    Verdict::of(
        Mistake::NotFlushed,
        "its reply came only when its input ended",
        format!("flush standard output after every reply ({how}), {more}"),
    )
}

fn other_protocol(spec: &EngineSpec, context: &Context) -> Result<Option<Verdict>> {
    for protocol in [Protocol::Ugi, Protocol::Uci, Protocol::Line] {
        let other = EngineSpec {
            protocol,
            ..spec.clone()
        };
        if protocol != spec.protocol
            && is_answer(&other, &greet_once(&other, context, SHORT_WAIT)?.output)
        {
            return Ok(Some(mistakes::speaks(spec, protocol)));
        }
    }
    let is_submission = |word: &&String| {
        let source =
            || read_file("the script", &spec.dir.join(word), 100 << 20).unwrap_or_default();
        word.ends_with(".py") && is_kaggle_agent(&source())
    };
    Ok(spec.command.iter().find(is_submission).map(|file| {
        let evidence = format!("{file} looks like a Kaggle submission");
        mistakes::wrong_protocol(spec, &evidence, Protocol::Kaggle, &os::quote(file))
    }))
}
