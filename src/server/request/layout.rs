//! Sorts the lines of a request file into its variables, and the address, headers and body of its
//! one request. Comments, scripts and saved responses are left out.

use std::collections::HashMap;

use super::message::is_common_method;
use crate::project::paths;

/// A line's number and text.
pub type Line<'a> = (usize, &'a str);

/// The number of the line at fault, and the cause. No line is quoted, since any may hold a secret.
pub type Parsed<T> = Result<T, (usize, String)>;

#[derive(Default)]
pub struct Layout<'a> {
    pub variables: HashMap<&'a str, &'a str>,
    /// The request line, and those that continue its URL.
    pub address: Vec<Line<'a>>,
    pub headers: Vec<Line<'a>>,
    pub body: Vec<Line<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Outside,
    Head,
    Body,
}

impl<'a> Layout<'a> {
    pub fn new(text: &'a str) -> Parsed<Self> {
        let (mut layout, mut part) = (Self::default(), Part::Outside);
        let mut lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')));
        while let Some((number, whole)) = lines.next() {
            let line = whole.trim();
            // In a body, an indented line is text.
            let start = if part == Part::Body { whole } else { line };
            if start.starts_with("###") {
                part = Part::Outside;
            } else if start.starts_with('#') || start.starts_with("//") {
                continue;
            } else if is_for_client(line, part) {
                let mut script = std::iter::once(line).chain(lines.by_ref().map(|(_, line)| line));
                if line.contains("{%") && !script.any(|line| line.trim_end().ends_with("%}")) {
                    return Err((number, "the script that starts here has no `%}`".into()));
                }
                part = Part::Outside;
            } else {
                part = layout.add(part, (number, whole))?;
            }
        }
        if layout.address.is_empty() {
            return Err((1, "there is no request in this file".into()));
        }
        let is_blank = |(_, line): &Line| line.trim().is_empty();
        while layout.body.pop_if(|line| is_blank(line)).is_some() {}
        layout.body.drain(..layout.body.iter().take_while(|line| is_blank(line)).count());
        Ok(layout)
    }

    /// Gives the part that the next line is in.
    fn add(&mut self, part: Part, (number, whole): Line<'a>) -> Parsed<Part> {
        let line = whole.trim();
        let follows_gap = self.body.last().is_none_or(|(_, line)| line.trim().is_empty());
        let definition = line.strip_prefix('@').and_then(|rest| rest.split_once('='));
        match part {
            Part::Outside if line.is_empty() => {}
            Part::Outside if let Some((name, value)) = definition => {
                self.variables.insert(name.trim(), value.trim());
            }
            Part::Outside if self.address.is_empty() => {
                self.address.push((number, line));
                return Ok(Part::Head);
            }
            Part::Head if line.is_empty() => return Ok(Part::Body),
            _ if part == Part::Outside || follows_gap && is_request_line(whole) => {
                let cause = "a second request starts here: give each one a file of its own";
                return Err((number, cause.into()));
            }
            Part::Head if self.headers.is_empty() && continues_url(whole) => {
                self.address.push((number, line));
            }
            Part::Head => self.headers.push((number, line)),
            _ => self.body.push((number, whole)),
        }
        Ok(part)
    }
}

/// A script to run before or after the request, or a file for the response.
fn is_for_client(line: &str, part: Part) -> bool {
    let rest = line.trim_start_matches(['<', '>', '!']);
    let is_script = rest.trim_start().starts_with("{%") || rest.ends_with(".js");
    match &line[..line.len() - rest.len()] {
        ">" => is_script,
        "<" => is_script && part == Part::Outside,
        ">>" | ">>!" | "<>" => rest.starts_with(' '),
        _ => false,
    }
}

fn is_request_line(line: &str) -> bool {
    line.split_once(' ').is_some_and(|(method, rest)| {
        let path = rest.split(['?', ' ']).next().unwrap_or_default();
        let is_url = ["/", "http", "{{"].iter().any(|start| path.starts_with(start));
        is_common_method(method) && (is_url || paths::is_cfml(path.as_ref()))
    })
}

fn continues_url(line: &str) -> bool {
    let text = line.trim_start();
    let is_header = text.split_once(':').is_some_and(|(name, _)| !name.contains(['=', '/']));
    text.starts_with(['?', '&', '/']) || text.len() < line.len() && !is_header
}
