//! `cfmini serve`, tried over loopback as a browser or a load test would.

#[cfg(target_os = "linux")]
mod capped;
mod cases;
mod client;
mod errors;
mod files;
mod http;
mod life_cycle;
mod load;
mod memory;
mod safety;
mod scopes;
mod sessions;
#[path = "../support/mod.rs"]
mod support;
