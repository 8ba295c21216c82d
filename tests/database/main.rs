//! One suite for every database.
//!
//! Each `pages/NAME.cfm` with a `NAME.out` must print that on all of them. SQLite needs nothing.
//! `.ci/databases` starts PostgreSQL and MariaDB and gives their URLs in `CFMINI_TEST_POSTGRES` and
//! `CFMINI_TEST_MYSQL`; without those, their tests are listed as ignored.

#[allow(dead_code, reason = "the server's own tests use the rest")]
#[path = "../serve/client.rs"]
mod client;
mod datasources;
mod failures;
mod races;
mod sale;
mod sqlite;
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use libtest_mimic::{Arguments, Trial};
use support::{Outcome, Site, repository};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Backend {
    Memory,
    File,
    Simulated,
    Postgres,
    MySql,
}

use Backend::*;

const ALL: &[Backend] = &[Memory, File, Simulated, Postgres, MySql];
const SERVERS: &[Backend] = &[Postgres, MySql];

impl Backend {
    fn server_url(self) -> Option<String> {
        env::var(format!("CFMINI_TEST_{self:?}").to_uppercase()).ok()
    }

    /// A file goes in `folder`.
    fn url(self, folder: &Path) -> String {
        match self {
            Memory | Simulated => "jdbc:sqlite::memory:".into(),
            File => format!("jdbc:sqlite:{}", folder.join("test.db").display()),
            Postgres | MySql => self.server_url().expect("its variable should be set"),
        }
    }

    /// Runs pages with this as the only datasource, and its kind in `url.engine`.
    fn run(self, site: &Site, pages: &[&str]) -> Outcome {
        let url = self.url(site.path());
        let engine = url.split(':').nth(1).unwrap();
        let mut command = support::command(site.path(), ["run", "--dialect=lucee"]);
        command
            .arg(format!("--datasource=db={url}"))
            .args((self == Simulated).then_some("--seed=1"));
        support::outcome(command.args(pages.iter().map(|page| format!("{page}?engine={engine}"))))
    }
}

#[derive(Default)]
struct Suite(Vec<Trial>);

/// A test that fails by panicking.
fn trial(name: &str, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        test();
        Ok(())
    })
}

impl Suite {
    fn add(&mut self, name: &str, test: impl FnOnce() + Send + 'static) {
        self.0.push(trial(name, test));
    }

    fn add_on(
        &mut self,
        backends: &[Backend],
        name: &str,
        test: impl Fn(Backend) + Clone + Send + 'static,
    ) {
        for &backend in backends {
            let test = test.clone();
            let name = format!("{backend:?}::{name}").to_lowercase();
            let is_absent = SERVERS.contains(&backend) && backend.server_url().is_none();
            self.0.push(trial(&name, move || test(backend)).with_ignored_flag(is_absent));
        }
    }
}

fn main() -> ExitCode {
    let mut suite = Suite::default();
    for file in repository("tests/database/pages").read_dir().unwrap() {
        let file = file.unwrap().path();
        if file.extension().is_some_and(|extension| extension == "out") {
            let name = file.file_stem().unwrap().to_string_lossy().into_owned();
            suite.add_on(ALL, &name, move |backend| {
                let output = backend
                    .run(&Site::empty(), &[file.with_extension("cfm").to_str().unwrap()])
                    .success();
                let expected = fs::read_to_string(&file).unwrap();
                // Line by line first, so that a failure shows only the line that differs.
                for (line, wanted) in output.lines().zip(expected.lines()) {
                    assert_eq!(line, wanted);
                }
                assert_eq!(output, expected);
            });
        }
    }
    for add_tests in [datasources::add, failures::add, races::add, sale::add, sqlite::add] {
        add_tests(&mut suite);
    }
    libtest_mimic::run(&Arguments::from_args(), suite.0).exit_code()
}

/// A site whose `page.cfm` is this script.
fn script(code: &str) -> Site {
    Site::new(&[("page.cfm", format!("<cfscript>\n{code}\n</cfscript>"))])
}
