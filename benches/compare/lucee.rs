//! Timing a page on a running Lucee.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use ureq::Agent;

use crate::measure::{median, repeat};

/// How long Lucee's compiler and the JVM's get to work on a page before it is timed.
const WARM_UP: Duration = Duration::from_secs(4);
const TIMING: Duration = Duration::from_secs(3);
/// A little over Lucee's own request timeout.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Lucee {
    url: String,
    agent: Agent,
}

impl Lucee {
    pub fn new(url: String) -> Self {
        let config = Agent::config_builder().proxy(None).timeout_global(Some(PATIENCE));
        Self { url, agent: config.build().into() }
    }

    /// The median time of a warm request, on a connection that stays open, and the page's output.
    pub fn time(&self, page: &str) -> Result<(Duration, String)> {
        let url = format!("{}/{page}", self.url.trim_end_matches('/'));
        let mut output = String::new();
        let mut request = || {
            let start = Instant::now();
            let mut response = self.agent.get(&url).call().with_context(|| url.clone())?;
            output = response.body_mut().with_config().read_to_string()?;
            Ok(start.elapsed())
        };
        repeat(WARM_UP, &mut request)?;
        let times = repeat(TIMING, &mut request)?;
        Ok((median(times), output))
    }
}
