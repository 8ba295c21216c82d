//! The pages that people look at, in headless Chromium. `.ci/browser` installs it and runs these.

#[allow(dead_code, reason = "the server's own tests use the rest")]
#[path = "../serve/client.rs"]
mod client;
mod driver;
mod errors;
mod shop;
#[path = "../support/mod.rs"]
mod support;
mod timelines;
