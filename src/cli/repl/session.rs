//! What lives on between inputs: one request that never ends, with its scopes and threads.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::colour::highlight;
use super::complete::signature;
use crate::cli::Status;
use crate::cli::messages::{plain_hash_note, report};
use crate::cli::output::{Stdout, print};
use crate::concurrency::{self, Interrupt};
use crate::database::{Databases, Datasource};
use crate::diagnostic::{Diagnostic, Source, nearest};
use crate::heap::budget;
use crate::interpreter::{self, Interpreter, View, builtins};
use crate::project::Project;
use crate::server::{Server, open_working_folder};
use crate::syntax::tree::{ExprKind, StmtKind, Template};
use crate::syntax::{self, Dialect};
use crate::value::{self, Ending, Error, Value};

pub const COMMANDS: [&str; 4] = [":help", ":vars", ":reset", ":quit"];

/// How much of an array, a struct or a query is echoed. `writeDump` shows all of it.
const ENTRIES_SHOWN: usize = 100;

const HELP: &str = "\
Type cfscript, or tags that start with `<`. An unfinished input goes on in the next line.
Variables, scopes and threads live on between inputs.

  :help          This text
  :help NAME     A built-in function's parameters
  :vars          The variables so far
  :reset         Stop all threads, and forget everything
  :quit          Leave, as Ctrl-D does

  Tab            Complete a variable, key, function or tag
  Up, Ctrl-R     Recall or search earlier inputs
  Ctrl-C         Drop the input, or stop it if it is running

Hold a lock in a thread, and watch the next input time out:

  thread name=\"holder\" { lock name=\"stock\" timeout=1 { sleep(60000); } }
  lock name=\"stock\" timeout=1 { writeOutput(\"mine\"); }
";

pub struct Session {
    pub interpreter: Interpreter,
    project: Arc<Project>,
    datasources: Vec<Datasource>,
    stdout: Arc<Stdout>,
    /// Kept, since a later error may point into any of them.
    inputs: Vec<Arc<Source>>,
    noted_hash: bool,
    status: Status,
}

impl Session {
    pub fn new(dialect: Dialect, datasources: &[Datasource]) -> Result<Self> {
        let project = open_working_folder(dialect).map_err(|report| *report)?;
        let stdout = Arc::<Stdout>::default();
        let interpreter = start(&project, datasources, &stdout);
        Ok(Self {
            interpreter,
            project,
            datasources: datasources.into(),
            stdout,
            inputs: vec![],
            noted_hash: false,
            status: Status::Success,
        })
    }

    pub fn dialect(&self) -> Dialect {
        self.project.dialect()
    }

    /// The worst way in which an input has ended.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Runs CFML or a command, and breaks if that ends the session.
    pub fn enter(&mut self, input: &str) -> Result<ControlFlow<()>> {
        let input = input.trim();
        match *input.split_whitespace().take(3).collect::<Vec<_>>() {
            [] => {}
            [":quit" | ":q" | ":exit"] => return Ok(ControlFlow::Break(())),
            [":help" | ":h" | ":?"] => print(HELP)?,
            ["quit" | "exit"] if !self.has_variable(input) => return Ok(ControlFlow::Break(())),
            ["help"] if !self.has_variable(input) => print(HELP)?,
            [":help", name] => self.describe(name)?,
            [":vars"] => echo(&self.interpreter.variables().clone().into())?,
            [":reset"] => {
                self.interpreter.threads().cancel();
                self.interpreter = start(&self.project, &self.datasources, &self.stdout);
            }
            _ if input.starts_with(':') => {
                self.refuse(format!("there is no command `{input}`"), nearest(input, COMMANDS));
            }
            _ => self.evaluate(input)?,
        }
        self.interpreter.threads().report_unread_errors();
        Ok(ControlFlow::Continue(()))
    }

    /// As [`Self::enter`], for an input that is still to be decoded.
    pub fn enter_bytes(&mut self, bytes: &[u8]) -> Result<ControlFlow<()>> {
        match syntax::decode_strictly(&self.next_path(), bytes, self.dialect()) {
            Ok(source) => return self.enter(source.text()),
            Err(report) => self.fail(&report.into()),
        }
        Ok(ControlFlow::Continue(()))
    }

    /// For the rest of a statement whose start has run already.
    pub fn refuse_late(&mut self, input: &str) {
        let source = Source::new(self.next_path(), input.trim());
        Diagnostic::error("this continues the input before it, which has already run")
            .label(source.span(0..source.text().ceil_char_boundary(1)), "so it was not run")
            .help("send the lines of one statement without a pause between them")
            .emit();
        self.status = Status::Unable;
    }

    fn next_path(&self) -> PathBuf {
        self.project.root().join(format!("<input {}>", self.inputs.len() + 1))
    }

    fn has_variable(&self, name: &str) -> bool {
        self.interpreter.variables().contains(&name.into())
    }

    pub fn wait_for_threads(&mut self) {
        let threads = self.interpreter.threads();
        if let Err(error) = threads.wait() {
            self.fail(&error);
        }
        threads.report_unread_errors();
    }

    fn parse(&mut self, input: &str) -> Result<Template, Box<Diagnostic>> {
        let path = self.next_path();
        let parse = if input.starts_with('<') { syntax::parse_tags } else { syntax::parse_script };
        // In a file this would be a block, but here a struct is far more likely.
        let as_struct = input.starts_with('{').then(|| Source::new(&path, format!("({input})")));
        let as_struct = as_struct.filter(|source| parse(source, self.dialect()).is_ok());
        let source = as_struct.unwrap_or_else(|| Source::new(path, input));
        self.inputs.push(source.clone());
        parse(&source, self.dialect())
    }

    fn evaluate(&mut self, input: &str) -> Result<()> {
        let template = match self.parse(input) {
            Ok(template) => interpreter::prepare(template),
            Err(report) => {
                self.fail(&report.into());
                return Ok(());
            }
        };

        budget::begin_job();
        let result = self.interpreter.enter(|frame| frame.run(&template));
        concurrency::set_deadline(None);
        let output = self.interpreter.take_output();
        // Between tags, most white space is only the input's own layout.
        let output = if input.starts_with('<') { output.trim() } else { &output };
        self.stdout.write(output.as_bytes());
        self.stdout.end_line();
        match result {
            Ok(Value::Null) => {}
            // That is what `writeOutput` and its kin return.
            Ok(Value::Bool(truth)) if truth.get() && !output.is_empty() => {}
            Ok(_) if ends_in_assignment(&template) => {}
            Ok(value) => echo(&value)?,
            Err(error) => self.fail(&error),
        }

        let plain_hash = template.plain_hash.or_else(|| Some(self.project.plain_hash()?.span));
        if let Some(span) = plain_hash.filter(|_| !self.noted_hash) {
            self.noted_hash = true;
            plain_hash_note(span).emit();
        }
        value::collect_cycles_if_due();
        budget::end_job();
        Ok(())
    }

    fn fail(&mut self, error: &Error) {
        match error.ending {
            Some(Ending::Abort) => {}
            Some(Ending::Interrupted(Interrupt::Cancelled)) => {
                Diagnostic::error("interrupted").at(error.span.unwrap_or_default()).emit();
            }
            _ => self.status = self.status.max(report(error)),
        }
    }

    fn describe(&mut self, name: &str) -> Result<()> {
        let names = builtins::all().map(|builtin| builtin.signature.name);
        match signature(name) {
            Some(parameters) => print(format!("{name}({parameters})\n"))?,
            None => {
                self.refuse(format!("there is no built-in function `{name}`"), nearest(name, names))
            }
        }
        Ok(())
    }

    fn refuse(&mut self, message: String, nearest: Option<&str>) {
        let help = nearest.map_or("try `:help`".into(), |name| format!("did you mean `{name}`?"));
        Diagnostic::error(message).help(help).emit();
        self.status = Status::Unable;
    }
}

fn start(project: &Arc<Project>, datasources: &[Datasource], stdout: &Arc<Stdout>) -> Interpreter {
    Server::new(project, Databases::new(datasources)).interpreter(stdout.clone())
}

fn echo(value: &Value) -> Result<()> {
    let view = View { top: ENTRIES_SHOWN, keys: ENTRIES_SHOWN, ..View::default() };
    print(highlight(&view.show(value)) + "\n")
}

fn ends_in_assignment(template: &Template) -> bool {
    use ExprKind::{Append, Assign, Increment, Update};
    template.body.last().is_some_and(|last| {
        matches!(&last.kind, StmtKind::Expr(expr)
            if matches!(expr.kind, Assign { .. } | Update { .. } | Append { .. } | Increment { .. }))
    })
}
