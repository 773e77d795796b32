//! Which players can share a rating scale.
//!
//! An arrow leads from a player to each opponent it took any points from. Finite ratings exist only
//! among players who can all reach one another along arrows.

/// Who can reach whom, as a row of bits for each player.
pub struct Reach(Vec<Vec<u64>>);

impl Reach {
    /// The transitive closure of the arrows, by Warshall's algorithm.
    pub fn new(players: usize, arrows: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut reach = Self(vec![vec![0; players.div_ceil(64)]; players]);
        for (from, to) in arrows
            .into_iter()
            .chain((0..players).map(|player| (player, player)))
        {
            reach.0[from][to / 64] |= 1 << (to % 64);
        }
        for via in 0..players {
            let onward = reach.0[via].clone();
            for from in 0..players {
                if reach.reaches(from, via) {
                    reach.0[from]
                        .iter_mut()
                        .zip(&onward)
                        .for_each(|(word, more)| *word |= more);
                }
            }
        }
        reach
    }

    pub fn reaches(&self, from: usize, to: usize) -> bool {
        self.0[from][to / 64] >> (to % 64) & 1 == 1
    }

    /// The strongly connected groups. Each comes before any that it beat.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        // Two players are in one group exactly when they reach the same players.
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for (player, row) in self.0.iter().enumerate() {
            match groups.iter_mut().find(|group| self.0[group[0]] == *row) {
                Some(group) => group.push(player),
                None => groups.push(vec![player]),
            }
        }
        let reached = |group: &Vec<usize>| {
            self.0[group[0]]
                .iter()
                .map(|word| word.count_ones())
                .sum::<u32>()
        };
        groups.sort_by_cached_key(|group| std::cmp::Reverse(reached(group)));
        groups
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cycle_is_one_group_between_its_betters_and_its_victims() {
        let reach = Reach::new(6, [(1, 2), (2, 3), (3, 1), (4, 2), (3, 0)]);
        assert_eq!(reach.groups(), [vec![4], vec![1, 2, 3], vec![0], vec![5]]);
        assert!(reach.reaches(4, 0) && !reach.reaches(0, 4) && !reach.reaches(4, 5));
    }

    #[test]
    fn a_long_ring_is_one_group() {
        let reach = Reach::new(130, (0..130).map(|player| (player, (player + 1) % 130)));
        assert_eq!(reach.groups().len(), 1);
    }
}
