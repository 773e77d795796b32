//! The wording of everything but standings.
