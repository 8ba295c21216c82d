//! The one pass over a file's tree that collects its [`Facts`].

mod accesses;
mod calls;
mod expressions;
mod statements;
mod tags;
mod vocabulary;

use std::collections::VecDeque;

use foldhash::HashMap;

use super::facts::literal::is_modern;
use super::facts::{
    Body, BodyId, BodyKind, Context, Facts, Origins, Place, Root, Step, Supplier, Variable, Word,
};
use crate::syntax::Dialect;
use crate::syntax::tree::{Function, Stmt, Template};

pub use vocabulary::RANDOM;

struct Gatherer<'t> {
    facts: Facts<'t>,
    context: Context,
    /// Closures and threads wait for the end of the body around them, whose later locals they see.
    waiting: VecDeque<(BodyId, &'t [Stmt])>,
    /// Where the values now in private variables came from.
    carried: HashMap<Place<'t>, Origins>,
    /// Locals that now refer to a shared struct or array.
    aliases: HashMap<Variable<'t>, Place<'t>>,
}

/// With `local_mode`, the application makes every unscoped assignment in a function a local.
pub fn gather(template: &Template, dialect: Dialect, local_mode: bool) -> Facts<'_> {
    let mut gatherer = Gatherer {
        facts: Facts::new(template, dialect),
        context: Context::default(),
        waiting: VecDeque::new(),
        carried: HashMap::default(),
        aliases: HashMap::default(),
    };
    let mut attributes = template.component.iter().flat_map(|component| &component.attributes);
    let local_mode =
        local_mode || attributes.any(|it| it.name.is("localmode") && is_modern(&it.value));

    let mut bodies = vec![(gatherer.add_body(BodyKind::Top, None, false), &template.body)];
    for function in &template.functions {
        let local_mode = local_mode || function.local_mode;
        let body = gatherer.add_body(BodyKind::Function(function), None, local_mode);
        gatherer.facts.functions.extend(function.name.as_ref().map(|name| (name.into(), body)));
        bodies.push((body, &function.body));
    }
    for (body, block) in bodies {
        gatherer.carried = HashMap::default();
        gatherer.aliases = HashMap::default();
        gatherer.waiting.push_back((body, block));
        while let Some((body, block)) = gatherer.waiting.pop_front() {
            gatherer.body(body, block);
        }
    }
    gatherer.facts.complete()
}

impl<'t> Gatherer<'t> {
    fn add_body(&mut self, kind: BodyKind<'t>, parent: Option<BodyId>, local_mode: bool) -> BodyId {
        self.facts.bodies.push(Body {
            kind,
            parent,
            locals: Default::default(),
            local_mode,
            takes_lock: false,
            takes_foreign_lock: false,
            returned: Origins::default(),
            results: vec![],
        });
        self.facts.bodies.len() - 1
    }

    fn add_closure(&mut self, function: &'t Function, is_parallel: bool) -> BodyId {
        let kind = if is_parallel { BodyKind::Parallel } else { BodyKind::Closure };
        let local_mode = function.local_mode || self.current().local_mode;
        let body = self.add_body(kind(function), Some(self.context.body), local_mode);
        self.facts.has_parallel_callbacks |= is_parallel;
        self.waiting.push_back((body, &function.body));
        body
    }

    fn current(&mut self) -> &mut Body<'t> {
        &mut self.facts.bodies[self.context.body]
    }

    fn body(&mut self, body: BodyId, block: &'t [Stmt]) {
        self.context = Context { body, ..Context::default() };
        let parameters = self.current().function().into_iter().flat_map(|it| &it.parameters);
        for (index, parameter) in parameters.enumerate() {
            let name = Word::from(&parameter.name);
            self.current().locals.insert(name);
            let place = Place { root: Root::Local(body), steps: [Step::Key(name)][..].into() };
            self.carried.insert(place, Origins::of(Supplier::Parameter(body, index)));
            if let Some(default) = &parameter.default {
                self.expr(default);
            }
        }
        self.block(block);
    }
}
