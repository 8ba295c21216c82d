//! Any value as plain text for a person to read, much as its literal would be written.

use crate::limits;
use crate::text::{Text, is_in_name};
use crate::value::{Query, Result, Trail, Value};

/// A collection of simple values stays on one line if it is no wider than this.
const LINE: usize = 72;

/// What to leave out.
pub struct View {
    /// The most levels, elements of an array and rows of a query.
    pub top: usize,
    /// The most keys of a struct.
    pub keys: usize,
    /// The keys and columns to show, if not all.
    pub only: Vec<Text>,
    pub hidden: Vec<Text>,
}

impl Default for View {
    fn default() -> Self {
        Self { top: usize::MAX, keys: usize::MAX, only: Vec::new(), hidden: Vec::new() }
    }
}

impl View {
    pub fn show(&self, value: &Value) -> String {
        let mut printer = Printer { view: self, out: String::new(), depth: 0 };
        // Past the depth limit, what was written so far is still worth seeing.
        if printer.value(value, &mut Trail::default()).is_err() {
            printer.out.push('…');
        }
        printer.out
    }

    fn admits(&self, key: &Text) -> bool {
        let names = |keys: &[Text]| keys.iter().any(|other| other.same_key(key));
        (self.only.is_empty() || names(&self.only)) && !names(&self.hidden)
    }
}

/// The whole of a value that has no parts to show, or `None`.
fn leaf(value: &Value) -> Option<String> {
    Some(match value {
        Value::Null => "null".into(),
        Value::Text(text) => quoted(text),
        Value::Binary(bytes) => format!("binary ({} bytes)", bytes.len()),
        Value::Function(function) => {
            let parameters = function.definition().parameters.iter().map(|it| it.name.to_string());
            format!("function {}({})", function.name(), Vec::from_iter(parameters).join(", "))
        }
        Value::Object(object) => match object.simple().as_ref().and_then(leaf) {
            Some(state) => format!("{} {state}", object.class()),
            None => object.class().into(),
        },
        Value::Timespan(span) => span.to_string(),
        Value::Bool(_) | Value::Number(_) | Value::Date(_) => value.to_text().ok()?.to_string(),
        Value::Array(_) | Value::Struct(_) | Value::Query(_) | Value::Component(_) => return None,
    })
}

pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

fn label(key: &str) -> String {
    let is_name = !key.is_empty() && key.chars().all(is_in_name);
    if is_name { format!("{key}: ") } else { format!("{}: ", quoted(key)) }
}

struct Printer<'a> {
    view: &'a View,
    out: String,
    depth: usize,
}

impl Printer<'_> {
    fn value(&mut self, value: &Value, trail: &mut Trail) -> Result<()> {
        if let Some(text) = leaf(value) {
            self.out += &text;
        } else if self.depth >= self.view.top {
            self.out += &value.summary();
        } else if trail.enter(value, |trail| self.container(value, trail))?.is_none() {
            self.out += "(circular)";
        }
        Ok(())
    }

    fn container(&mut self, value: &Value, trail: &mut Trail) -> Result<()> {
        match value {
            Value::Array(array) => {
                let elements = array.to_vec().into_iter().map(|element| (String::new(), element));
                return self.parts(['[', ']'], elements.collect(), self.view.top, trail);
            }
            Value::Query(query) => {
                self.table(query);
                return Ok(());
            }
            Value::Component(component) => {
                self.out += &format!("component {} ", component.class().name())
            }
            _ => {}
        }
        let entries = value.as_struct().map(|it| it.steady_entries()).transpose()?;
        let shown = entries.into_iter().flatten().filter(|(key, _)| self.view.admits(key));
        self.parts(
            ['{', '}'],
            shown.map(|(key, part)| (label(&key), part)).collect(),
            self.view.keys,
            trail,
        )
    }

    fn parts(
        &mut self,
        [open, close]: [char; 2],
        parts: Vec<(String, Value)>,
        most: usize,
        trail: &mut Trail,
    ) -> Result<()> {
        self.out.push(open);
        match one_line(&parts).filter(|_| parts.len() <= most) {
            Some(line) => self.out += &line,
            None => {
                self.depth += 1;
                for (index, (label, part)) in parts.iter().enumerate() {
                    if !self.start_item(index, most, parts.len()) {
                        break;
                    }
                    self.out += label;
                    self.value(part, trail)?;
                    self.out.extend((index + 1 < parts.len()).then_some(','));
                }
                self.depth -= 1;
                self.new_line();
            }
        }
        self.out.push(close);
        Ok(())
    }

    fn new_line(&mut self) {
        self.out.push('\n');
        self.out.extend(std::iter::repeat_n("  ", self.depth));
    }

    /// Starts the line for one of `count` items, or says how many are left out and returns false.
    fn start_item(&mut self, index: usize, most: usize, count: usize) -> bool {
        self.new_line();
        let has_room = index < most && self.out.len() < limits::SHOWN_BYTES;
        if !has_room {
            self.out += &format!("… {} more", count - index);
        }
        has_room
    }

    fn table(&mut self, query: &Query) {
        let mut columns = query.columns();
        columns.retain(|(name, _)| self.view.admits(name));
        let mut lines = vec![Vec::from_iter(columns.iter().map(|(name, _)| name.to_string()))];
        let (count, mut bytes) = (query.row_count(), self.out.len());
        while lines.len() <= count.min(self.view.top) && bytes < limits::SHOWN_BYTES {
            let cells = columns.iter().map(|(_, column)| Query::cell(column, lines.len() - 1));
            let line =
                Vec::from_iter(cells.map(|cell| leaf(&cell).unwrap_or_else(|| cell.summary())));
            bytes += line.iter().map(String::len).sum::<usize>();
            lines.push(line);
        }
        let widest = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
        let widths = Vec::from_iter((0..columns.len()).filter_map(widest).map(|it| it.min(LINE)));

        self.out += &format!("query ({count} {})", if count == 1 { "row" } else { "rows" });
        self.depth += 1;
        let mut index = 0;
        while index <= count && self.start_item(index, lines.len(), count + 1) {
            let padded =
                lines[index].iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  "));
            self.out += String::from_iter(padded).trim_end();
            index += 1;
        }
        self.depth -= 1;
    }
}

fn one_line(parts: &[(String, Value)]) -> Option<String> {
    let mut line = String::new();
    for (index, (label, part)) in parts.iter().enumerate() {
        line.extend([if index == 0 { "" } else { ", " }, label, &leaf(part)?]);
        if line.len() > LINE {
            return None;
        }
    }
    Some(line)
}
