//! Queries to a database, and transactions.

use super::{Builtin, builtin};
use crate::database::Transaction;
use crate::interpreter::sql::{ATTRIBUTES, Parameters, attribute};
use crate::interpreter::{Args, Frame, Signature};
use crate::text::Text;
use crate::value::{Result, Struct, Value};

pub const FUNCTIONS: &[Builtin] = &[
    builtin(
        "queryExecute",
        &["sql"],
        &["params|param", "options|queryOptions|option"],
        query_execute,
    ),
    builtin("preserveSingleQuotes", &["variable"], &[], |_, args| {
        args.get::<Text>(0).map(Value::from)
    }),
    builtin("isWithinTransaction", &[], &[], |frame, _| {
        Ok(frame.context.sql.transaction.is_some().into())
    }),
    builtin("transactionCommit", &[], &[], |frame, _| act(frame, Transaction::commit)),
    builtin("transactionRollback", &[], &["savepoint"], |frame, args| {
        let savepoint: Option<Text> = args.get(0)?;
        act(frame, |transaction| transaction.rollback(savepoint.as_deref()))
    }),
    builtin("transactionSetSavepoint", &[], &["savepoint"], |frame, args| {
        let savepoint: Option<Text> = args.get(0)?;
        act(frame, |transaction| transaction.set_savepoint(savepoint.as_deref()))
    }),
];

static OPTIONS: Signature = Signature {
    name: "queryExecute",
    required: &[],
    optional: ATTRIBUTES.split_at(attribute::PARAMS).0,
    open: false,
    is_tag: true,
};

fn query_execute(frame: &mut Frame, args: &Args) -> Result<Value> {
    let (sql, parameters) = (args.get(0)?, Parameters::new(args.value(1))?);
    let mut run = |options: &Args| {
        let source = frame.source(options)?;
        let answer = frame.run_sql(&source, &sql, &parameters, options)?;
        if let Some(result) = answer.result {
            frame.assign_path(&options.get::<Text>(attribute::RESULT)?, result.into())?;
        }
        Ok(answer.rows)
    };
    match args.get::<Option<Struct>>(2)? {
        Some(options) => OPTIONS.with_options(&options, run),
        None => run(&Args { signature: &OPTIONS, values: &[], others: &[] }),
    }
}

fn act(frame: &mut Frame, action: impl FnOnce(&mut Transaction) -> Result<()>) -> Result<Value> {
    frame.in_transaction(action).map(|()| Value::Null)
}
