//! Which engine of a gate is the base, and which the candidate.

use super::builder::ConfigBuilder;
use super::engine::EngineBuilder;
use super::names;
use super::run_config::RunConfig;
use crate::error::Result;
use crate::game::Rules;
use crate::game::clock::Limits;
use crate::model::{EngineSpec, RunKind, Schedule};

const GATE_ROLES: [&str; 2] = ["base", "candidate"];

impl ConfigBuilder {
    pub fn into_gate(mut self) -> Result<RunConfig> {
        self.ensure_single_entries()?;
        let is_from_git = self.gate.is_from_git()?;
        if is_from_git {
            self.take_sides()?;
        }
        if self.builders.len() != 2 {
            return Err(self
                .miscounted("a gate needs exactly two engines")
                .remedy("name the base and then the candidate, as in `fourney gate ./old ./new`"));
        }
        let mut gate = self.gate.plan()?;
        let git = self.gate.source(&self.builders[0].home);
        // Engines named for their roles keep them in any order, also for `--set`.
        let is_reversed = |first: &EngineSpec, second: &EngineSpec| {
            names::are_reversed(first, second, GATE_ROLES)
        };
        names::assign(&mut self.builders, &GATE_ROLES)?;
        if is_reversed(&self.builders[0].spec, &self.builders[1].spec) {
            self.builders.reverse();
        }
        let mut engines = self.engines(&GATE_ROLES)?;
        // A plan has the candidate first.
        if !is_reversed(&engines[0].spec, &engines[1].spec) {
            engines.reverse();
        }
        // From the empty board, two deterministic bots have only two games. A bot that cannot
        // start from an opening is found later, and still gets the empty board.
        if self.run.has_preset_openings && engines[0].spec.rules == Rules::CODINGAME {
            self.run.openings = None;
        }
        let mut config = self.into_config(engines, Some(gate), git)?;
        // A clock charges for time by itself, and unequal limits are odds that the user chose.
        let [candidate, base] = [0, 1].map(|side| config.plan.engines[side].limits);
        let effort = |limits: Limits| (limits.time, limits.nodes, limits.depth);
        gate.equal_cost &=
            effort(candidate) == effort(base) && (base.time.is_none() || base.is_fixed());
        config.plan.kind = RunKind::Gate(gate);
        Ok(config)
    }

    /// In a gate from git, one engine may serve for both sides, and roles are the default names.
    fn take_sides(&mut self) -> Result<()> {
        self.drop_opponents();
        if let [only] = &mut self.builders[..] {
            only.spec.name.clear();
            self.builders.extend_from_within(..);
        }
        if self.builders.len() != 2 {
            return Err(self
                .miscounted("a gate from git needs one engine, or one for each side")
                .remedy("leave out the opponents, and put a command of several words in quotes, as in `fourney gate --base-ref main \"python3 bot.py\"`"));
        }
        if self.builders.iter().all(|side| side.spec.name.is_empty()) {
            for (side, role) in self.builders.iter_mut().zip(GATE_ROLES) {
                side.spec.name = role.into();
            }
        }
        Ok(())
    }

    /// Lets the file of a tournament serve, if it is clear which of its engines is the user's bot.
    fn drop_opponents(&mut self) {
        let engines = &self.builders;
        if engines.len() < 2 || engines.iter().any(EngineBuilder::is_typed) {
            return;
        }
        let is_gauntlet = engines.len() > 2 && self.run.schedule == Schedule::Gauntlet;
        if !self.leave_own_engine() && !is_gauntlet {
            return;
        }
        self.builders.truncate(1);
        (self.run.anchor, self.run.schedule) = Default::default();
        // What is enough for a table is too few for a verdict.
        self.run.pairs = self.run.pairs.filter(|_| self.has_own_pairs);
    }
}
