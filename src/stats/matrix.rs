//! As much linear algebra as the rating fit needs.

use std::ops::{Index, IndexMut};

/// A pivot this small beside its diagonal entry is rounding error, not information.
const SINGULAR: f64 = 1e-11;

/// A square matrix.
#[derive(Clone, Debug)]
pub struct Matrix {
    size: usize,
    cells: Vec<f64>,
}

/// The lower triangle L of a positive definite matrix LLᵀ.
pub struct Cholesky(Matrix);

impl Matrix {
    pub fn zero(size: usize) -> Self {
        Self {
            size,
            cells: vec![0.0; size * size],
        }
    }

    pub fn row(&self, row: usize) -> &[f64] {
        &self.cells[row * self.size..][..self.size]
    }

    pub fn scale(&mut self, factor: f64) {
        self.cells.iter_mut().for_each(|cell| *cell *= factor);
    }

    /// Adds `weight` times the outer product of a sparse vector with itself.
    pub fn add_outer(&mut self, weight: f64, vector: &[(usize, f64)]) {
        for &(row, left) in vector {
            for &(column, right) in vector {
                self[(row, column)] += weight * left * right;
            }
        }
    }

    /// `None` if the matrix, which must be symmetric, is singular.
    pub fn factor(mut self) -> Option<Cholesky> {
        for row in 0..self.size {
            for column in 0..=row {
                let rest = self[(row, column)] - dot(&self.row(row)[..column], self.row(column));
                self[(row, column)] = if column < row {
                    rest / self[(column, column)]
                } else if rest > SINGULAR * self[(row, row)] {
                    rest.sqrt()
                } else {
                    return None;
                };
            }
        }
        Some(Cholesky(self))
    }
}

impl Cholesky {
    /// Multiplies `vector` by the inverse of the factored matrix.
    pub fn solve(&self, vector: &mut [f64]) {
        let lower = &self.0;
        for row in 0..lower.size {
            vector[row] = (vector[row] - dot(&vector[..row], lower.row(row))) / lower[(row, row)];
        }
        for row in (0..lower.size).rev() {
            let (earlier, rest) = vector.split_at_mut(row);
            rest[0] /= lower[(row, row)];
            earlier
                .iter_mut()
                .zip(lower.row(row))
                .for_each(|(cell, factor)| *cell -= factor * rest[0]);
        }
    }

    /// A⁻¹MA⁻¹, for the factored A and a symmetric M.
    pub fn sandwich(&self, mut filling: Matrix) -> Matrix {
        let size = filling.size;
        for _ in 0..2 {
            filling
                .cells
                .chunks_mut(size)
                .for_each(|row| self.solve(row));
            for row in 0..size {
                for column in 0..row {
                    filling.cells.swap(row * size + column, column * size + row);
                }
            }
        }
        filling
    }
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter()
        .zip(right)
        .map(|(left, right)| left * right)
        .sum()
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.cells[row * self.size + column]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.cells[row * self.size + column]
    }
}
