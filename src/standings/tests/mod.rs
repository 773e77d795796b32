mod coverage;
mod gate;
mod summary;
