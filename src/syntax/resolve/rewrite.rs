//! Changes to the tree that keep its meaning, and spare the interpreter some work.

use crate::syntax::tree::{Block, Expr, ExprKind, Scope, StmtKind};
use crate::text::Name;

/// Removes the text, mostly indentation, of a function whose output is dropped anyway. The bodies of
/// most tags are left alone, since one such as `cfsavecontent` captures what they write.
pub fn drop_unseen_text(block: &mut Block) {
    block.retain(|statement| !matches!(statement.kind, StmtKind::Text { .. }));
    for statement in block {
        match &mut statement.kind {
            StmtKind::If { branches, otherwise } => {
                branches
                    .iter_mut()
                    .map(|(_, body)| body)
                    .chain([otherwise])
                    .for_each(drop_unseen_text);
            }
            StmtKind::Loop(repeat) => drop_unseen_text(&mut repeat.body),
            StmtKind::Try(attempt) => drop_unseen_text(&mut attempt.body),
            StmtKind::Tag(tag) if tag.name.is("loop") || tag.name.is("lock") => {
                tag.body.iter_mut().for_each(drop_unseen_text);
            }
            _ => {}
        }
    }
}

/// Interns the names in a path that was parsed from a string, as those of the file around it are.
pub fn intern_path(path: &mut Expr) {
    if let ExprKind::Variable(site) | ExprKind::Member { site, .. } = &mut path.kind {
        site.name = Name::interned(&site.name.spelled);
    }
    if let ExprKind::Member { object, .. } | ExprKind::Index { object, .. } = &mut path.kind {
        intern_path(object);
    }
}

/// Rewrites `var a.b` as `local.a.b`, which is what it means.
pub fn spell_out_local(expr: &mut Expr) {
    let ExprKind::Declare(mut path) = std::mem::replace(&mut expr.kind, ExprKind::Null) else {
        return;
    };
    let root = path.root_mut();
    let name = match &root.kind {
        ExprKind::Variable(site) => Some(site.name.clone()),
        ExprKind::Scope(scope) if *scope != Scope::Local => Some(Name::interned(scope.name())),
        _ => None,
    };
    if let Some(name) = name {
        let object = Box::new(Expr::new(ExprKind::Scope(Scope::Local), root.span));
        root.kind = ExprKind::Member { object, site: name.into(), safe: false };
    }
    *expr = *path;
}
