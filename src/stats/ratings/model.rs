//! The Bradley–Terry model with a first-mover term.
//!
//! Its parameters are the players' ratings and then the first mover's advantage, all as log-odds.

use super::matrix::Matrix;

/// All the games in which one player had red against another.
///
/// Games that are worth less than independent ones may be given as fractions.
#[derive(Clone, Copy, Debug)]
pub struct Totals {
    pub red: usize,
    pub yellow: usize,
    pub games: f64,
    pub red_points: f64,
}

/// Which parameters there are.
#[derive(Clone, Copy, Debug)]
pub struct Model {
    pub players: usize,
    /// False where the games cannot tell colour from strength. The advantage is then held at zero.
    pub has_first_mover: bool,
}

impl Model {
    pub fn size(self) -> usize {
        self.players + 1
    }

    /// The parameters that bear on a game, with their signs.
    pub fn terms(self, red: usize, yellow: usize) -> [(usize, f64); 3] {
        let first_mover = (self.players, f64::from(self.has_first_mover));
        [(red, 1.0), (yellow, -1.0), first_mover]
    }

    /// Red's lead in log-odds.
    pub fn lead(self, parameters: &[f64], red: usize, yellow: usize) -> f64 {
        parameters[red] - parameters[yellow] + parameters[self.players]
    }

    /// Adds `amount` to the parameters that bear on a game.
    pub fn spread(self, sums: &mut [f64], red: usize, yellow: usize, amount: f64) {
        for (parameter, sign) in self.terms(red, yellow) {
            sums[parameter] += sign * amount;
        }
    }

    /// The inverse of the information matrix, given each entry's information about its own lead.
    ///
    /// Games show only gaps, so one player is pinned, and the result holds for gaps alone.
    pub fn covariance(self, totals: &[Totals], information: impl Iterator<Item = f64>) -> Matrix {
        let mut matrix = Matrix::from_fn(self.size(), |_, _| 0.0);
        for (totals, information) in totals.iter().zip(information) {
            matrix.add_outer(information, &self.terms(totals.red, totals.yellow));
        }
        let own = |player: &usize| matrix[(*player, *player)];
        let best_known = (0..self.players).max_by(|a, b| own(a).total_cmp(&own(b)));
        let pinned = best_known.unwrap_or(0);
        matrix[(pinned, pinned)] = 1.0 + 2.0 * matrix[(pinned, pinned)];
        if !self.has_first_mover {
            matrix[(self.players, self.players)] = 1.0;
        }
        matrix.inverse()
    }
}

/// What the model expects at one lead. Neither chance is `1 -` the other, which would round to zero.
#[derive(Clone, Copy, Debug)]
pub struct Chances {
    pub lead: f64,
    pub red: f64,
    pub yellow: f64,
}

impl Chances {
    pub fn new(lead: f64) -> Self {
        // Beyond this the odds would underflow, and the information with them.
        let odds = (-lead.abs().min(200.0)).exp();
        let likely = 1.0 / (1.0 + odds);
        let (red, yellow) = if lead < 0.0 {
            (odds * likely, likely)
        } else {
            (likely, odds * likely)
        };
        Self { lead, red, yellow }
    }

    /// The variance of one game's result, which is also its information.
    pub fn variance(self) -> f64 {
        self.red * self.yellow
    }

    /// Minus the log-likelihood of a game that yellow won.
    pub fn cost(self) -> f64 {
        self.lead.max(0.0) - self.red.max(self.yellow).ln()
    }
}
