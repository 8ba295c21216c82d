//! The shape of a computed name: its fixed text, and the holes that are filled at run time.

use std::fmt;

use super::{Action, BodyId, Facts, Path, Root, TOP, Word};
use crate::limits;
use crate::syntax::tree::{Expr, ExprKind, Scope};

#[derive(Clone, Debug, Default)]
pub struct Shape<'t> {
    /// One more than there are holes. A hole lies between each two.
    texts: Vec<String>,
    pub holes: Vec<Hole<'t>>,
}

#[derive(Clone, Debug)]
pub struct Hole<'t> {
    pub expr: &'t Expr,
    source: Word<'t>,
    /// The body that evaluates it.
    pub body: BodyId,
    /// It was stored outside the locals, so its value outlives a call.
    pub is_stored: bool,
}

impl<'t> Facts<'t> {
    /// Looks through variables that are assigned once, and functions that have one `return`.
    pub fn shape(&self, expr: &'t Expr, body: BodyId) -> Shape<'t> {
        let mut shape = Shape { texts: vec![], holes: vec![] };
        let mut text = String::new();
        let mut pending = vec![(expr, body, false)];
        let mut lookups = 0..limits::CHECK_BREADTH;
        while let Some((expr, body, is_stored)) = pending.pop() {
            match &expr.kind {
                ExprKind::Text(part) => text.push_str(part),
                ExprKind::Concat(parts) => {
                    pending.extend(parts.iter().rev().map(|part| (part, body, is_stored)));
                }
                _ => match lookups.next().and_then(|_| self.definition(expr, body)) {
                    Some((value, body, stored)) => pending.push((value, body, is_stored || stored)),
                    None => {
                        let source = Word::of_expr(expr, self.source());
                        shape.texts.push(std::mem::take(&mut text));
                        shape.holes.push(Hole { expr, source, body, is_stored });
                    }
                },
            }
        }
        shape.texts.push(text);
        shape
    }

    /// The one expression that gives `expr` its value, that expression's body, and whether the
    /// value outlives a call.
    fn definition(&self, expr: &'t Expr, body: BodyId) -> Option<(&'t Expr, BodyId, bool)> {
        if let ExprKind::Call(call) = &expr.kind
            && let ExprKind::Variable(callee) = &call.callee.kind
        {
            let callee = *self.functions.get(&Word::from(&callee.name))?;
            let [result] = self.bodies[callee].results[..] else { return None };
            return Some((result, callee, false));
        }
        let place = self.resolve(body, &Path::of_expr(expr, self.source())?);
        let (root, name) = place.variable()?;
        let is_stored = match root {
            Root::Local(owner) if self.bodies[owner].has_parameter(name) => return None,
            Root::Local(owner) => owner != body,
            Root::Scope(Scope::Variables) if self.template.component.is_none() => body != TOP,
            // A property may have a generated setter.
            Root::Scope(Scope::Variables) if self.properties.contains(&name) => return None,
            Root::Scope(Scope::Variables | Scope::This | Scope::Static) => true,
            Root::Scope(_) => return None,
        };
        // `var name = ""` only declares.
        let is_blank = |value: &Expr| value.as_text().is_some_and(|text| text.is_empty());
        let mut writes = (self.writes((root, name)).take(limits::CHECK_BREADTH))
            .filter(|write| write.place.contains(&place) && !write.value.is_some_and(is_blank));
        let only = writes.next().filter(|it| it.action == Action::Assign && it.place == place)?;
        writes.next().is_none().then_some((only.value?, only.context.body, is_stored))
    }
}

impl Shape<'_> {
    pub fn is_fixed(&self) -> bool {
        self.holes.is_empty()
    }

    pub fn has_text(&self) -> bool {
        self.texts.iter().any(|text| text.contains(char::is_alphanumeric))
    }

    pub fn text_contains(&self, character: char) -> bool {
        self.texts.iter().any(|text| text.contains(character))
    }

    /// A key that is equal for shapes with the same text around their holes.
    pub fn outline(&self) -> String {
        self.texts.join("\0").to_ascii_lowercase()
    }

    /// The same text around holes, whatever fills them.
    pub fn is_like(&self, other: &Self) -> bool {
        self.texts.iter().map(|it| Word(it)).eq(other.texts.iter().map(|it| Word(it)))
    }

    /// Alike, and with the same expressions in the holes.
    pub fn is_same(&self, other: &Self) -> bool {
        // A name that is all hole, such as `arguments.name`, says little beyond its own function.
        let same = |(a, b): (&Hole, &Hole)| {
            a.source == b.source && (a.body == b.body || self.has_text() || self.is_field(a))
        };
        self.is_like(other) && self.holes.iter().zip(&other.holes).all(same)
    }

    fn is_field(&self, hole: &Hole) -> bool {
        hole.is_stored
            || Path::of_expr(hole.expr, "")
                .and_then(|path| path.scope)
                .is_some_and(|scope| !matches!(scope, Scope::Local | Scope::Arguments))
    }

    /// Whether the two were plainly not written to give the same name.
    pub fn differs_from(&self, other: &Self) -> bool {
        self.has_text()
            && other.has_text()
            && !self.is_like(other)
            && !self.could_give(other)
            && !other.could_give(self)
    }

    /// Whether filling the holes could give `name`, going by the text at the two ends.
    fn could_give(&self, name: &Self) -> bool {
        match (&self.texts[..], &name.texts[..]) {
            ([first, .., last], [name]) => {
                Word(name).starts_with(first) && Word(name).ends_with(last)
            }
            ([first, .., last], [start, .., end]) => Word(first).is(start) && Word(last).is(end),
            _ => false,
        }
    }
}

impl fmt::Display for Shape<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, text) in self.texts.iter().enumerate() {
            f.write_str(text)?;
            if let Some(hole) = self.holes.get(index) {
                write!(f, "#{}#", hole.source)?;
            }
        }
        Ok(())
    }
}
