//! A schedule, as its departures from the usual order, and the token that stands for it.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use foldhash::HashMap;

use super::Result;
use super::turn::{Chooser, Turn};
use crate::diagnostic::Diagnostic;

/// After `task` has taken `steps` steps, `to` runs.
///
/// Counting the task's own steps, and not everyone's, keeps a switch in place when others are removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Switch {
    pub task: usize,
    pub steps: usize,
    pub to: usize,
}

pub type Schedule = Vec<Switch>;

/// Follows a schedule. A switch that has become impossible is left out.
pub struct Script(HashMap<(usize, usize), usize>);

impl Script {
    pub fn new(schedule: &[Switch]) -> Self {
        Self(schedule.iter().map(|switch| ((switch.task, switch.steps), switch.to)).collect())
    }
}

impl Chooser for Script {
    fn choose(&mut self, turn: &Turn) -> Option<usize> {
        let current = turn.world.current;
        let planned = self.0.get(&(current, turn.world.lanes[current].steps));
        Some(planned.copied().filter(|to| turn.options.contains(to)).unwrap_or(turn.usual))
    }
}

/// All that is needed to repeat a run.
#[derive(Debug, PartialEq, Eq)]
pub struct Token {
    pub seed: u64,
    /// Of the run's actions, to notice when the code has changed.
    pub checksum: u16,
    pub schedule: Schedule,
}

/// Names the format, and keeps a token from looking like an option.
const PREFIX: &str = "s";

/// That of cfmini 0.1, whose steps were counted in another way.
const EARLIER_PREFIX: &str = "r";

impl Token {
    pub fn encode(&self) -> String {
        let switches = self.schedule.iter().flat_map(|s| [s.task, s.steps, s.to].map(|n| n as u64));
        let mut bytes = self.checksum.to_le_bytes().to_vec();
        for mut number in std::iter::once(self.seed).chain(switches) {
            while number >= 0x80 {
                bytes.push(number as u8 | 0x80);
                number >>= 7;
            }
            bytes.push(number as u8);
        }
        format!("{PREFIX}{}", URL_SAFE_NO_PAD.encode(bytes))
    }

    pub fn parse(token: &str) -> Result<Self> {
        if let Some(token) = token.strip_prefix(PREFIX).and_then(Self::decode) {
            return Ok(token);
        }
        let error = match token.strip_prefix(EARLIER_PREFIX).and_then(Self::decode) {
            Some(_) => Diagnostic::error("this replay token is from an earlier release of cfmini")
                .help("run the same command without `--replay` to get a new one"),
            None => Diagnostic::error(format!("{token:?} is not a replay token"))
                .help("copy the whole command from the end of a report"),
        };
        Err(error.into())
    }

    fn decode(digits: &str) -> Option<Self> {
        let bytes = URL_SAFE_NO_PAD.decode(digits).ok()?;
        let (checksum, bytes) = bytes.split_first_chunk()?;
        let number =
            |bytes: &[u8]| bytes.iter().rfold(0, |n, byte| n << 7 | u64::from(byte & 0x7f));
        let numbers: Vec<u64> = bytes.split_inclusive(|&byte| byte < 0x80).map(number).collect();
        let (&seed, numbers) = numbers.split_first()?;
        let (switches, []) = numbers.as_chunks::<3>() else { return None };
        let switch = |numbers: &[u64; 3]| {
            let [task, steps, to] = numbers.map(|number| number as usize);
            Switch { task, steps, to }
        };
        let schedule = switches.iter().map(switch).collect();
        Some(Self { seed, checksum: u16::from_le_bytes(*checksum), schedule })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_survives_the_round_trip_and_garbage_does_not() {
        let schedule = vec![Switch { task: 2, steps: 70_000, to: 128 }];
        let token = Token { seed: u64::MAX, checksum: 0xbeef, schedule };
        assert_eq!(Token::parse(&token.encode()).ok(), Some(token));
        for garbage in ["", "s", "1a04", "s!!", "sAAAAAQ"] {
            assert_eq!(Token::parse(garbage).ok(), None, "{garbage}");
        }
    }
}
