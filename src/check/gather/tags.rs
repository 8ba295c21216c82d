//! Tags: locks, threads, loops, and the variables that others assign.

use super::statements::{code, leaves};
use super::{Gatherer, vocabulary};
use crate::check::facts::literal::attribute_text;
use crate::check::facts::{
    Action, BodyKind, Identity, Join, Lock, Mode, Origins, Path, Thread, Word,
};
use crate::syntax::tree::{Attribute, Stmt, StmtKind, Tag};

impl<'t> Gatherer<'t> {
    /// `rest` is what follows the tag in its block.
    pub(super) fn tag(&mut self, tag: &'t Tag, rest: &'t [Stmt]) {
        let name = Word::from(&tag.name);
        let block = tag.body.as_deref().unwrap_or_default();
        let is_loop = tag.is_loop();
        for attribute in &tag.attributes {
            let is_walked =
                is_loop && Word::from(&attribute.name).is_any(&["collection", "struct", "array"]);
            let action = if is_walked { Action::Walk } else { Action::Read };
            self.load(&attribute.value, action);
        }
        self.note_action(name, tag.span);

        match name.0.to_ascii_lowercase().as_str() {
            _ if is_loop => return self.tag_loop(tag, block),
            "thread" => return self.thread(tag, block),
            "lock" => self.lock(tag, block, rest),
            "param" if tag.attribute("default").is_some() => {
                self.assign_to(tag.attribute("name"), Action::Default);
            }
            "query" if tag.attribute("dbType").is_some() => self.query_of_queries(block),
            "include" => self.facts.includes_files = true,
            "throw" => self.facts.thrown.extend(attribute_text(&tag.attributes, "type")),
            _ => self.block(block),
        }
        for result in vocabulary::result_attributes(tag) {
            self.assign_to(tag.attribute(result), Action::TagResult);
        }
    }

    fn assign_to(&mut self, attribute: Option<&'t Attribute>, action: Action) {
        if let Some(Attribute { value, span, .. }) = attribute
            && let Some(path) = value.as_text().and_then(|text| Path::of_text(text))
        {
            self.write(&path, action, *span, None, Origins::default());
        }
    }

    fn tag_loop(&mut self, tag: &'t Tag, block: &'t [Stmt]) {
        if let Some(query) =
            attribute_text(&tag.attributes, "query").and_then(|name| Path::of_text(name.0))
        {
            self.read(&query, Action::Read, tag.span);
        }
        self.repeated(tag.span, tag.attribute("query").is_some(), |this| {
            for index in ["index", "item", "key", "value"] {
                this.assign_to(tag.attribute(index), Action::LoopIndex);
            }
            this.block(block);
        });
    }

    /// The tables in its SQL are variables, which it reads.
    fn query_of_queries(&mut self, sql: &'t [Stmt]) {
        for statement in sql {
            let StmtKind::Text { text, .. } = &statement.kind else { continue };
            let words = text.split_whitespace();
            let tables = words
                .clone()
                .zip(words.skip(1))
                .filter(|(word, _)| Word(word).is_any(&["from", "join"]));
            for path in tables.filter_map(|(_, table)| Path::of_text(table.trim_end_matches(','))) {
                self.read(&path, Action::Read, statement.span);
            }
        }
        self.block(sql);
    }

    fn lock(&mut self, tag: &'t Tag, block: &'t [Stmt], rest: &'t [Stmt]) {
        let (context, id, first) =
            (self.context, self.facts.locks.len(), self.facts.accesses.len());
        self.facts.locks.push(Lock {
            tag,
            mode: Mode::of(tag),
            identity: Identity::Unknown,
            accesses: first..first,
            has_fallback: leaves(block) && code(rest).next().is_some(),
            context,
        });
        self.current().takes_lock = true;
        self.context.lock = Some(id);
        self.block(block);
        // The guard stays: `if (…) return` in the block also governs the code after it.
        self.context.lock = context.lock;
        self.facts.locks[id].accesses.end = self.facts.accesses.len();
    }

    fn thread(&mut self, tag: &'t Tag, block: &'t [Stmt]) {
        let context = self.context;
        match attribute_text(&tag.attributes, "action") {
            Some(action) if action.is("join") => {
                if let Some(id) = context.in_loop {
                    self.facts.loops[id].has_join = true;
                }
                self.facts.joins.push(Join { tag, context });
            }
            Some(action) if action.is("sleep") => self.note_action(action, tag.span),
            Some(action) if !action.is("run") => {}
            // Without a body, a computed action cannot be `run`.
            _ if block.is_empty()
                && tag.attribute("action").is_some_and(|it| it.value.as_text().is_none()) => {}
            _ => {
                let kind = BodyKind::Thread(self.facts.threads.len());
                let body = self.add_body(kind, Some(context.body), true);
                let passed = tag.attributes.iter().map(|attribute| Word::from(&attribute.name));
                let own = passed.filter(|name| !name.is_any(&["name", "action", "priority"]));
                self.facts.bodies[body].locals.extend(own.chain([Word("attributes")]));
                self.facts.threads.push(Thread { tag, body, context });
                self.waiting.push_back((body, block));
            }
        }
    }
}
