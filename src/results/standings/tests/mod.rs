mod coverage;
mod gate;
mod reading;
mod summary;
