//! The requests under test.

use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::database::Datasource;
use crate::limits;
use crate::project::Project;
use crate::server::Page;

#[derive(Clone)]
pub struct Program {
    pub project: Arc<Project>,
    pub before: Vec<Arc<Page>>,
    /// Runs once in each raced request's session.
    pub login: Option<Arc<Page>>,
    /// The simultaneous requests.
    pub pages: Vec<Arc<Page>>,
    pub after: Option<Arc<Page>>,
    pub same_session: bool,
    /// How many servers the requests are dealt out to.
    pub servers: usize,
    /// Those from the command line.
    pub datasources: Vec<Datasource>,
    pub caveats: Arc<Mutex<Caveats>>,
}

/// What the runs so far have shown of the databases.
#[derive(Default)]
pub struct Caveats {
    /// The real datasources that were not opened.
    pub replaced: BTreeSet<String>,
    /// Why tasks waited for more than they would have on a real database.
    pub coarse_locks: BTreeSet<&'static str>,
    /// The parts of their settings that no report may show.
    pub secrets: BTreeSet<String>,
}

impl Program {
    pub fn requests(&self) -> usize {
        self.pages.len()
    }

    /// The same, with a page that is named once raced against itself, on each server.
    pub(super) fn with_a_rival(&self) -> Self {
        let mut program = self.clone();
        if let [page] = &self.pages[..] {
            program.pages.resize(self.servers.clamp(2, limits::RACE_REQUESTS), page.clone());
        }
        program
    }

    /// The set-up pages, the raced ones and the last one.
    pub fn all_pages(&self) -> impl Iterator<Item = &Arc<Page>> {
        self.before.iter().chain(&self.login).chain(&self.pages).chain(&self.after)
    }
}
