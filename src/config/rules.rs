//! The keys that give the rules, and the presets of the sites.

use super::key::{self, Key, put};
use super::setting::{Setting, Value};
use crate::error::Result;
use crate::game::Rules;
use crate::game::clock::{RIDDLES_BANK, THEAIGAMES_BANK};
use crate::model::Protocol;

type Preset = &'static [(&'static str, &'static str)];

/// What `rules` stands for: keys of a run with their values.
const PRESETS: &[(&str, Preset)] = &[
    (
        "codingame",
        &[
            ("board", "9x7"),
            ("connect", "4"),
            ("steal", "true"),
            ("movetime", "100ms"),
            ("first-move", "1s"),
            ("overage", "0s"),
            ("openings", "none"),
        ],
    ),
    (
        "kaggle",
        &[
            ("board", "7x6"),
            ("connect", "4"),
            ("steal", "false"),
            ("movetime", "2s"),
            ("first-move", "0s"),
            ("overage", "60s"),
            ("openings", "none"),
        ],
    ),
];

pub const RULES: &[Key<RuleKeys>] = &[
    Key::value(
        "board",
        "WxH",
        "4 to 9 columns by 4 to 12 rows [default: 7x6]",
        |keys, it| put(&mut keys.size, Some(it.parse(Rules::parse_size)?)),
    ),
    Key::value(
        "connect",
        "N",
        "Discs in a row that win, 3 or more [default: 4]",
        |keys, it| {
            put(
                &mut keys.connect,
                Some((it.whole(3..=12)? as usize, it.clone())),
            )
        },
    ),
    Key::toggle(
        "steal",
        "The second move may take over the first disc; a move list has it as s",
        |keys, it| put(&mut keys.steal, Some(it.truth()?)),
    ),
    // `preset` has put its keys in its place by the time that it gets here.
    Key::value(
        "rules",
        "SITE",
        "codingame or kaggle: that site's board, time limit and usual opening, which other flags override",
        |_, _| Ok(()),
    ),
];

/// The settings that `rules` among `settings` stands for. The others go over them.
pub fn preset(settings: &[&Setting]) -> Result<Vec<Setting>> {
    let Some(&site) = settings.iter().rfind(|setting| setting.name() == "rules") else {
        return Ok(Vec::new());
    };
    let setting = |&(key, value): &(&str, &str)| site.like(key, Value::Text(value.into()));
    Ok(site.choice(PRESETS)?.iter().map(setting).collect())
}

/// The settings that a site's bots are written for.
pub fn usual_for(protocol: Protocol) -> Result<Vec<Setting>> {
    let bank = match protocol {
        Protocol::CodinGame => return preset(&[&Setting::flag("rules", protocol.name())]),
        Protocol::Riddles => RIDDLES_BANK,
        Protocol::TheAiGames => THEAIGAMES_BANK,
        _ => return Ok(Vec::new()),
    };
    Ok(vec![Setting::flag("time", bank.to_string())])
}

/// As much of the rules as has been given.
#[derive(Debug, Clone, Default)]
pub struct RuleKeys {
    size: Option<(usize, usize)>,
    /// Whether it fits the board is known only at the end.
    connect: Option<(usize, Setting)>,
    steal: Option<bool>,
    /// What holds where nothing is given.
    below: Rules,
}

impl RuleKeys {
    /// For a command that plays no game, and so passes over the rest of a preset.
    pub fn of(settings: &[Setting]) -> Result<Self> {
        let mut keys = Self::default();
        let preset = preset(&settings.iter().collect::<Vec<_>>())?;
        for setting in preset.iter().chain(settings) {
            key::accept(RULES, &mut keys, setting)?;
        }
        Ok(keys)
    }

    /// Takes what is not given from these, and not from the standard rules.
    pub fn fill_in(&mut self, below: Rules) {
        self.below = below;
    }

    pub fn finish(&self) -> Result<Rules> {
        let below = self.below;
        let (width, height) = self.size.unwrap_or((below.width(), below.height()));
        let steal = self.steal.unwrap_or(below.steal());
        match &self.connect {
            Some((connect, setting)) => {
                setting.parse(|_| Rules::new(width, height, *connect, steal))
            }
            None => Rules::new(width, height, below.connect(), steal),
        }
    }

    /// `None` if nothing was given.
    pub fn given(&self) -> Result<Option<Rules>> {
        let is_any = self.size.is_some() || self.connect.is_some() || self.steal.is_some();
        is_any.then(|| self.finish()).transpose()
    }
}
