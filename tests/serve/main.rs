//! `cfmini serve`, tried over loopback as a browser or a load test would.

mod client;
mod http;
mod life_cycle;
mod load;
mod safety;
mod scopes;
mod sessions;
#[path = "../support/mod.rs"]
mod support;
