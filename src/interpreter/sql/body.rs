//! The body of a `cfquery`, whose output is the SQL.

use std::borrow::Cow;
use std::rc::Rc;

use super::Source;
use crate::interpreter::Frame;
use crate::interpreter::flow::Flow;
use crate::syntax::tree::{Expr, ExprKind, Stmt};
use crate::value::{Result, Value};

/// The built-ins whose quotes are meant for the SQL.
const QUOTING: [&str; 2] = ["listQualify", "quotedValueList"];

pub struct Body {
    source: Rc<Source>,
    /// The call depth of the tag. Deeper code is in functions and includes.
    depth: usize,
    /// Those of the `cfqueryparam` tags so far.
    pub parameters: Vec<Value>,
}

impl Frame<'_> {
    /// Gives how the body ended, the SQL that it wrote, and its parameters.
    pub(in crate::interpreter) fn query_body(
        &mut self,
        source: &Rc<Source>,
        block: &[Stmt],
    ) -> Result<(Flow, String, Vec<Value>)> {
        let body = Body { source: source.clone(), depth: self.context.depth, parameters: vec![] };
        let outer = self.context.sql.body.replace(Box::new(body));
        let only_in_cfoutput = std::mem::take(&mut self.context.output.only_in_cfoutput);
        let written = self.capture(|frame| frame.block(block));
        self.context.output.only_in_cfoutput = only_in_cfoutput;
        let body = std::mem::replace(&mut self.context.sql.body, outer);
        let (flow, sql) = written?;
        Ok((flow, sql, body.map(|body| body.parameters).unwrap_or_default()))
    }

    /// Writes `#expr#`, with its quotes doubled.
    ///
    /// Lucee leaves alone what a function returns or prints, since that is how pages build pieces
    /// of SQL. So does this, unless the text would break out of a quoted string.
    #[cold]
    pub(in crate::interpreter) fn print_in_query(
        &mut self,
        expr: &Expr,
        value: &Value,
    ) -> Result<()> {
        let Some(Body { source, depth, .. }) = self.context.sql.body.as_deref() else {
            return self.print(value);
        };
        let (database, text) = (&source.database, value.to_text()?);
        let may_be_sql = match &expr.kind {
            ExprKind::Call(call) => match (&call.callee.kind, call.binding) {
                (ExprKind::Variable(site), Some(_)) if site.name.is("preserveSingleQuotes") => {
                    return self.print(value);
                }
                (ExprKind::Variable(site), Some(_)) => {
                    QUOTING.iter().any(|name| site.name.is(name))
                }
                _ => true,
            },
            _ => expr.as_text().is_some(),
        };
        let is_trusted = may_be_sql || *depth != self.context.depth;
        if is_trusted && !database.breaks_out(&self.context.output.text, &text) {
            return self.print(value);
        }
        let escaped = database.escape(&text);
        self.write(&escaped)
    }

    /// An item that a built-in is about to put between `quote`s, made safe if it is for a query.
    pub fn quotable<'t>(&self, item: &'t str, quote: &str) -> Cow<'t, str> {
        match &self.context.sql.body {
            Some(body) if quote == "'" && body.depth == self.context.depth => {
                body.source.database.escape(item).into()
            }
            _ => item.into(),
        }
    }
}
