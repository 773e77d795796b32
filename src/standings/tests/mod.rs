mod contradictions;
mod coverage;
mod gate;
mod limits;
mod list_coverage;
mod reading;
mod speed;
mod summary;
