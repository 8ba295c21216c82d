//! `cfquery`, `cfqueryparam` and `cftransaction`.

use super::{Definition, Target, body, tag};
use crate::database::{Isolation, Transaction, failure};
use crate::interpreter::flow::Flow;
use crate::interpreter::sql::attribute::{NAME, PARAMS, RESULT, SQL};
use crate::interpreter::sql::{ATTRIBUTES, Parameters, QUERY_PARAM};
use crate::interpreter::{Args, Frame};
use crate::syntax::tree::Tag;
use crate::text::Text;
use crate::value::{Error, Result, Struct};

pub(super) const TAGS: &[Definition] = &[
    tag("query", &[], ATTRIBUTES, query).targets(&["name", "result"]),
    tag("queryparam", &[], QUERY_PARAM.optional, query_param),
    tag("transaction", &[], &["action", "isolation", "savepoint"], transaction),
];

fn query(frame: &mut Frame, tag: &Tag, args: &Args) -> Result<Flow> {
    let source = frame.source(args)?;
    let (flow, written, tags) = frame.query_body(&source, body(tag))?;
    if !flow.is_next() {
        return Ok(flow);
    }
    let sql = args.get::<Option<Text>>(SQL)?.filter(|_| written.trim().is_empty());
    let sql = sql.unwrap_or_else(|| written.trim().into());
    let parameters = Parameters::new(args.value(PARAMS))?.with_tags(tags)?;
    frame.enter_site(tag.span);
    let answer = frame.run_sql(&source, &sql, &parameters, args)?;
    if let Some(target) = Target::of(tag, args, NAME)?.filter(|_| answer.is_query) {
        target.assign(frame, answer.rows)?;
    }
    if let Some((target, result)) = Target::of(tag, args, RESULT)?.zip(answer.result) {
        target.assign(frame, result)?;
    }
    Ok(Flow::Next)
}

fn query_param(frame: &mut Frame, _: &Tag, args: &Args) -> Result<Flow> {
    let outside = || Error::application("Wrong Context, tag QueryParam must be inside a Query tag");
    let given = args.signature.names().zip(args.values.iter().cloned());
    let described: Struct = given.filter(|(_, value)| !value.is_null()).collect();
    frame.context.sql.body.as_mut().ok_or_else(outside)?.parameters.push(described.into());
    frame.write("?")?;
    Ok(Flow::Next)
}

fn transaction(frame: &mut Frame, tag: &Tag, args: &Args) -> Result<Flow> {
    let (action, isolation, savepoint): (Option<Text>, Option<Text>, Option<Text>) =
        args.unpack()?;
    let isolation = isolation.map(|name| Isolation::named(&name)).transpose()?.flatten();
    let action = action.as_deref().unwrap_or("begin");
    match action.trim().to_ascii_lowercase().as_str() {
        "begin" => return begin(frame, tag, isolation),
        "commit" => frame.in_transaction(Transaction::commit)?,
        "rollback" => frame.in_transaction(|it| it.rollback(savepoint.as_deref()))?,
        "setsavepoint" => frame.in_transaction(|it| it.set_savepoint(savepoint.as_deref()))?,
        _ => {
            return Err(failure(format!("Attribute [action] has an invalid value [{action}]"))
                .detail("The actions are begin, commit, setSavePoint and rollback."));
        }
    }
    frame.block(body(tag))
}

/// Commits unless the body fails. As on Lucee, a block inside another is simply part of that one.
fn begin(frame: &mut Frame, tag: &Tag, isolation: Option<Isolation>) -> Result<Flow> {
    if frame.context.sql.transaction.is_some() {
        return frame.block(body(tag));
    }
    frame.context.sql.transaction = Some(Transaction::new(isolation));
    let ended = frame.block(body(tag));
    frame.now_at(tag.span);
    let mut transaction = frame.context.sql.transaction.take();
    let flow = ended?;
    transaction.iter_mut().try_for_each(Transaction::commit)?;
    Ok(flow)
}
