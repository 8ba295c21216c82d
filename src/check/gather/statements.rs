//! Statements: the tests and loops that code runs under.

use super::{Gatherer, vocabulary};
use crate::check::facts::literal::called;
use crate::check::facts::{Action, Guard, Loop, Origins, Path, Word};
use crate::diagnostic::Span;
use crate::syntax::tree::{self, Block, Expr, ExprKind, LoopKind, Stmt, StmtKind, Switch, Try};

impl<'t> Gatherer<'t> {
    pub(super) fn block(&mut self, block: &'t [Stmt]) {
        for (index, statement) in block.iter().enumerate() {
            match &statement.kind {
                StmtKind::Print(expr) => drop(self.expr(expr)),
                StmtKind::Expr(expr) => {
                    // A call whose result is dropped is made for its effect.
                    if called(expr).is_some_and(|name| !vocabulary::is_routine(name)) {
                        self.effect();
                    }
                    self.expr(expr);
                }
                StmtKind::If { branches, otherwise } => {
                    self.conditional(statement.span, branches, otherwise);
                }
                StmtKind::Switch(switch) => self.switch(statement.span, switch),
                StmtKind::Loop(it) => self.script_loop(statement.span, it),
                StmtKind::Try(attempt) => self.attempt(attempt),
                StmtKind::Return(Some(value)) => {
                    let origins = self.expr(value);
                    let body = self.current();
                    body.returned = std::mem::take(&mut body.returned).and(origins);
                    body.results.push(value);
                }
                StmtKind::Tag(tag) => self.tag(tag, &block[index + 1..]),
                StmtKind::Text { .. }
                | StmtKind::Return(None)
                | StmtKind::Break(_)
                | StmtKind::Continue(_)
                | StmtKind::Rethrow => {}
            }
        }
    }

    fn conditional(
        &mut self,
        statement: Span,
        branches: &'t [(Expr, Block)],
        otherwise: &'t Block,
    ) {
        let known = self.current().locals.len();
        let mut declared = vec![];
        // A `var` takes effect when it runs, so one arm does not see those of another.
        let mut arm = |this: &mut Self, tested, span, block: &'t Block| {
            this.guarded(statement, tested, span, block);
            declared.extend(this.current().locals.drain(known..));
        };
        let (mut failed, mut last) = (Origins::default(), statement);
        for (condition, block) in branches {
            let tested = self.condition(condition);
            arm(self, tested.clone().and(failed.clone()), condition.span, block);
            (failed, last) = (tested.negated().and(failed), condition.span);
        }
        if !otherwise.is_empty() {
            arm(self, failed.clone(), last, otherwise);
        }
        self.current().locals.extend(declared);

        // After `if (…) return`, the rest of the block runs only if the test failed.
        if branches.iter().all(|(_, block)| leaves(block)) {
            self.enter_guard(statement, failed, last);
        } else if leaves(otherwise) {
            self.enter_guard(statement, failed.negated(), last);
        }
    }

    fn switch(&mut self, statement: Span, switch: &'t Switch) {
        let tested = self.condition(&switch.subject);
        for case in &switch.cases {
            self.guarded(statement, tested.clone(), switch.subject.span, &case.body);
        }
    }

    fn condition(&mut self, condition: &'t Expr) -> Origins {
        let first = self.facts.accesses.len();
        let tested = self.expr(condition);
        self.facts.accesses[first..].iter_mut().for_each(|access| access.is_tested = true);
        tested
    }

    fn guarded(&mut self, statement: Span, tested: Origins, span: Span, block: &'t [Stmt]) {
        let outer = self.context;
        self.enter_guard(statement, tested, span);
        self.block(block);
        self.context = outer;
    }

    fn enter_guard(&mut self, statement: Span, tested: Origins, span: Span) {
        let context = self.context;
        self.context.guard = Some(self.facts.guards.len());
        self.facts.guards.push(Guard { tested, span, statement, has_effects: false, context });
    }

    /// Notes that the code here does something that may matter if it is done twice.
    pub(super) fn effect(&mut self) {
        let mut next = self.context.guard;
        while let Some(guard) = next.map(|id| &mut self.facts.guards[id])
            && !guard.has_effects
        {
            guard.has_effects = true;
            next = guard.context.guard;
        }
    }

    fn script_loop(&mut self, span: Span, it: &'t tree::Loop) {
        match &it.kind {
            LoopKind::For { start, condition, step } => {
                match start.as_ref().map(|start| (start, &start.kind)) {
                    Some((_, ExprKind::Assign { target, value })) => {
                        self.expr(value);
                        self.store(target, Action::LoopIndex, None, Origins::default());
                    }
                    Some((start, _)) => drop(self.expr(start)),
                    None => {}
                }
                self.repeated(span, false, |this| {
                    if let Some(condition) = condition {
                        let tested = this.condition(condition);
                        this.enter_guard(span, tested, condition.span);
                    }
                    this.block(&it.body);
                    step.iter().for_each(|step| drop(this.expr(step)));
                });
            }
            LoopKind::DoWhile { condition } => self.repeated(span, false, |this| {
                this.block(&it.body);
                this.expr(condition);
            }),
            LoopKind::ForIn { target, collection } => {
                self.load(collection, Action::Walk);
                self.repeated(span, false, |this| {
                    this.store(target, Action::LoopIndex, None, Origins::default());
                    this.block(&it.body);
                });
            }
        }
    }

    pub(super) fn repeated(
        &mut self,
        span: Span,
        over_query: bool,
        inside: impl FnOnce(&mut Self),
    ) {
        let (context, id, first) =
            (self.context, self.facts.loops.len(), self.facts.accesses.len());
        let accesses = first..first;
        // The loop's head has just been gathered, so its accesses are the last ones.
        let head = self.facts.accesses.iter().enumerate().rev();
        let mut head = head.take_while(|(_, it)| span.contains(it.span));
        let collection = head.find(|(_, it)| it.action == Action::Walk).map(|(id, _)| id);
        let it = Loop { span, over_query, collection, accesses, has_join: false, context };
        self.facts.loops.push(it);
        self.context.in_loop = Some(id);
        inside(self);
        self.facts.loops[id].accesses.end = self.facts.accesses.len();
        self.context = context;
    }

    fn attempt(&mut self, attempt: &'t Try) {
        let outer = self.context;
        self.block(&attempt.body);
        for catch in &attempt.catches {
            self.facts.catches.push(catch);
            // The engine keeps the caught error among the locals, with or without `var`.
            if let Some(path) = Path::of_expr(&catch.target, self.facts.source()) {
                self.declare(&Path { declares: true, ..path });
            }
            self.context = outer;
            self.block(&catch.body);
        }
        self.context = outer;
        self.block(&attempt.finally);
    }
}

/// The statements of a block, without the white space between tags.
pub(super) fn code(block: &[Stmt]) -> impl DoubleEndedIterator<Item = &Stmt> {
    let is_blank =
        |it: &Stmt| matches!(&it.kind, StmtKind::Text { text, .. } if text.trim().is_empty());
    block.iter().filter(move |statement| !is_blank(statement))
}

/// Whether control never reaches the end of the block.
pub(super) fn leaves(block: &[Stmt]) -> bool {
    code(block).next_back().is_some_and(|last| match &last.kind {
        StmtKind::Return(_) | StmtKind::Break(_) | StmtKind::Continue(_) | StmtKind::Rethrow => {
            true
        }
        StmtKind::Tag(tag) => Word::from(&tag.name).is_any(vocabulary::EXITS),
        StmtKind::Expr(expr) => called(expr).is_some_and(|it| it.is_any(vocabulary::EXITS)),
        _ => false,
    })
}
