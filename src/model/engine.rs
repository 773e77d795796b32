//! How to start an engine and talk to it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};
use strum::{IntoStaticStr, VariantArray};

use super::{FileSet, GitBuild, Hashes, Launch, Member, Secrets};
use crate::error::{Error, Result};
use crate::game::clock::{Clock, KAGGLE_MOVETIME, Limits};
use crate::game::{Notation, Rules};

/// The language that an engine speaks.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Protocol {
    /// A move list in, a column out.
    #[default]
    Line,
    /// The Universal Game Interface.
    Ugi,
    /// The Universal Chess Interface.
    Uci,
    /// A Kaggle ConnectX submission.
    Kaggle,
    /// CodinGame's Connect 4.
    CodinGame,
    /// Four in a Row on Riddles.io.
    Riddles,
    /// Four in a Row on TheAIGames.
    TheAiGames,
}

impl Protocol {
    pub(crate) const ALL: [Self; Self::VARIANTS.len()] = *Self::VARIANTS.first_chunk().unwrap();

    /// As files and flags write it.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it is that of a site's referee. Such a bot plays one game in a process, is never told
    /// to quit, and gets no seed.
    pub(crate) fn is_site(self) -> bool {
        matches!(self, Self::CodinGame | Self::Riddles | Self::TheAiGames)
    }
}

/// One engine, with every setting resolved.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct EngineSpec {
    pub name: String,
    /// The words as the user gave them, never empty. A bundled bot's first is `builtin:NAME`; a
    /// Kaggle submission's only word is its file.
    pub command: Vec<String>,
    pub protocol: Protocol,
    pub notation: Notation,
    /// The working directory, absolute.
    pub dir: PathBuf,
    pub env: BTreeMap<String, String>,
    /// What `${secret:NAME}` may stand for in the command, `env` and `options`.
    #[serde(default, skip_serializing_if = "Secrets::is_empty")]
    pub secrets: Secrets,
    /// UGI and UCI options, in the order in which they are sent.
    pub options: Vec<(String, String)>,
    /// Options that are sent whatever the engine announces.
    #[serde(default)]
    pub hidden_options: Vec<String>,
    /// Numbers that reach the engine by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub params: BTreeMap<String, String>,
    /// Patterns for more files that decide how the engine plays, relative to `dir`. One that starts
    /// with `!` is for files that do not.
    pub files: Vec<String>,
    #[serde(with = "humantime_serde")]
    pub startup: Duration,
    /// Resident bytes, children included.
    pub memory: Option<u64>,
    pub threads: u32,
    /// A fresh process for every game.
    pub restart: bool,
    /// Tell a UGI or UCI engine its budget as `movetime`, in place of the clocks.
    pub send_movetime: bool,
    /// Whether a site's bot can take up a game from an opening. `None` until that is found out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reads_board: Option<bool>,
    /// Whether its games may depend on `limits.advised`, which earlier formats do not have.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reads_time: bool,
    /// Whether a Kaggle agent forfeits for everything that Kaggle refuses, such as a NumPy integer.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub as_on_kaggle: bool,
    /// The interpreter of a Kaggle submission.
    pub python: Option<String>,
    pub limits: Limits,
    /// What it is started for. A run stores them once, in its plan.
    #[serde(skip)]
    pub rules: Rules,
    /// The files that the settings name, each with its SHA-256.
    pub hashes: Hashes,
    /// The other files that it uses. `None` for a bundled bot and for a submission.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub modules: Option<FileSet>,
    /// For an engine from git. Its `dir` is then temporary, and one hash stands for all of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub git: Option<GitBuild>,
    /// The series of versions that it is one of, for the learning curve. No part of the `run_id`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub series: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub member: Option<Member>,
    /// Whether it and its build are confined.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sandbox: bool,
    /// For a submission. Its `dir` is then a built copy, and one hash stands for all of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<Submission>,
    /// The file or folder that `each` put in place of `{}`, absolute.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub matched: Option<PathBuf>,
    #[serde(skip)]
    pub launch: Launch,
}

/// A submission: a folder, a file or an archive, of which a copy is built and played.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Submission {
    /// The original, absolute. A stored run plays its copy, so it does not need the exact path.
    #[serde(serialize_with = "lossy")]
    pub source: PathBuf,
    /// The author's folder, if the original is only a part of that.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        serialize_with = "lossy_if_any"
    )]
    pub within: Option<PathBuf>,
    #[serde(with = "humantime_serde")]
    pub build_time: Duration,
}

fn lossy<S: Serializer>(path: &Path, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(&path.display())
}

fn lossy_if_any<S: Serializer>(path: &Option<PathBuf>, to: S) -> Result<S::Ok, S::Error> {
    path.as_deref().map(Path::to_string_lossy).serialize(to)
}

impl Submission {
    /// The key in `hashes` for the files as they were handed in.
    pub const HASH: &str = "entry";
}

impl EngineSpec {
    pub const BUILTIN: &str = "builtin:";

    /// An engine with every setting at its default.
    pub fn new(name: String, command: Vec<String>, dir: PathBuf) -> Self {
        Self {
            name,
            command,
            protocol: Protocol::default(),
            notation: Notation::default(),
            dir,
            env: BTreeMap::new(),
            secrets: Secrets::default(),
            options: Vec::new(),
            hidden_options: Vec::new(),
            params: BTreeMap::new(),
            files: Vec::new(),
            startup: Duration::from_secs(60),
            memory: None,
            threads: 1,
            restart: false,
            send_movetime: false,
            reads_board: None,
            reads_time: false,
            as_on_kaggle: false,
            python: None,
            limits: Limits::default(),
            rules: Rules::STANDARD,
            hashes: BTreeMap::new(),
            modules: None,
            git: None,
            series: None,
            member: None,
            sandbox: false,
            entry: None,
            matched: None,
            launch: Launch::default(),
        }
    }

    /// Fills in the settings that follow from the protocol and the limits. A submission needs this
    /// again when its protocol is known.
    pub fn settle_advised(&mut self) {
        let is_kaggle = self.protocol == Protocol::Kaggle;
        self.as_on_kaggle &= is_kaggle;
        // With no limit, a Kaggle agent is told Kaggle's time: many keep back more than 100 ms of it.
        let is_told = is_kaggle && self.limits.is_advisory();
        self.limits.advised = is_told.then(|| KAGGLE_MOVETIME.min(self.limits.timeout));
    }

    /// Whether it knows only the moves that it has seen played, so that it can be given no opening.
    pub fn needs_empty_board(&self) -> bool {
        self.reads_board == Some(false)
    }

    /// Its clock at the start of a game.
    pub fn clock(&self) -> Clock {
        self.clock_under(self.limits)
    }

    /// The same under other limits than its own.
    pub fn clock_under(&self, limits: Limits) -> Clock {
        let clock = Clock::start(limits);
        match self.protocol {
            Protocol::Riddles | Protocol::TheAiGames => clock.capped(),
            _ => clock,
        }
    }

    /// How long to wait for a move in a trial, which a busy machine must not fail.
    pub fn patience(&self) -> Duration {
        self.clock().deadline().max(self.limits.timeout)
    }

    /// Refuses rules that its protocol has no words for.
    pub fn ensure_fitting_rules(&self) -> Result<()> {
        let (known, remedy) = match self.protocol {
            Protocol::CodinGame if self.rules != Rules::CODINGAME => (
                Rules::CODINGAME.to_string(),
                "give `--rules codingame`, and no other board; a league keeps the rules that it was made with",
            ),
            Protocol::Riddles | Protocol::TheAiGames
                if self.rules.connect() != 4 || self.rules.steal() =>
            {
                (
                    "4 in a row with no steal".into(),
                    "leave out `--connect`, `--steal` and `--rules codingame`, and any `codingame:` engine, which brings those rules",
                )
            }
            _ => return Ok(()),
        };
        let (name, rules) = (self.protocol.name(), self.rules);
        let cause = format!("a `{name}` bot plays only {known}, and these rules are {rules}");
        Err(Error::new(cause).remedy(remedy))
    }

    /// The name of the bundled bot, if this is one.
    pub fn builtin(&self) -> Option<&str> {
        self.command.first()?.strip_prefix(Self::BUILTIN)
    }

    /// The depth and the number of nodes that a bundled bot's own flags ask for.
    pub fn own_effort(&self) -> (Option<u32>, Option<u64>) {
        let value = |flag: &str| {
            self.builtin()?;
            let words = self.command.iter().flat_map(|word| word.split('='));
            words.skip_while(|&word| word != flag).nth(1)
        };
        (
            value("--depth").and_then(|depth| depth.parse().ok()),
            value("--playouts").and_then(|playouts| playouts.parse().ok()),
        )
    }

    /// Whether it is a bundled bot whose own flag is its only limit.
    pub fn is_limited_by_flag(&self) -> bool {
        let Limits {
            time, depth, nodes, ..
        } = self.limits;
        !self.limits.is_advisory() && time.is_none() && (depth, nodes) == self.own_effort()
    }

    /// Whether an argument is a log, by its own name or that of the flag before it.
    pub fn is_log(&self, argument: &str) -> bool {
        let is_log_flag = |word: &str| {
            let name = word.replace(['-', '_'], "").to_lowercase();
            let name = name.trim_end_matches("file").trim_end_matches("path");
            word.starts_with('-') && ["log", "debuglog", "trace"].contains(&name)
        };
        self.command.windows(2).any(|words| {
            words[1] == argument && (argument.ends_with(".log") || is_log_flag(&words[0]))
        })
    }

    pub fn is_retired(&self) -> bool {
        self.member.as_ref().is_some_and(|member| member.retired)
    }

    /// Whether it is a function that the Python package has stored, under a digest of its code.
    pub fn is_function(&self) -> bool {
        let is_script =
            |word: &String| word.contains(".fourney/") && word.ends_with("/function.py");
        self.command.iter().any(is_script)
    }

    /// The command as one would type it.
    pub fn command_line(&self) -> String {
        shell_words::join(&self.command)
    }
}
