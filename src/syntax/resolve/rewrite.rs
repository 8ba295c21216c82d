//! Rewrites of the tree that leave the interpreter fewer forms to know, or less work to do.

use crate::syntax::parse_variable;
use crate::syntax::tree::{
    Argument, Attribute, Block, Call, Case, Expr, ExprKind, Function, Parameter, Scope, Stmt,
    StmtKind, Tag,
};
use crate::text::{Literal, Name, split_at_any};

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

/// Spells out `passBy="value"` as `arguments.x = duplicate(arguments.x)`.
pub fn copy_arguments_passed_by_value(function: &mut Function) {
    let says_so = |it: &Attribute| it.says("passBy", "value");
    let copy = |&Parameter { ref name, span, .. }: &Parameter| {
        let node = |kind| Expr::new(kind, span);
        let argument = || {
            let object = Box::new(node(ExprKind::Scope(Scope::Arguments)));
            node(ExprKind::Member { object, site: name.clone().into(), safe: false })
        };
        let callee = node(ExprKind::Variable(Name::interned("duplicate").into()));
        let arguments = vec![Argument { name: None, value: argument() }];
        let value =
            Box::new(node(ExprKind::Call(Box::new(Call { callee, arguments, binding: None }))));
        let kind = StmtKind::Expr(node(ExprKind::Assign { target: Box::new(argument()), value }));
        Stmt { kind, span }
    };
    let by_value = function.parameters.iter().filter(|it| it.metadata.iter().any(says_so));
    function.body.splice(..0, by_value.map(copy));
}

/// Reads a quoted whole number of seconds once, here, and not each time that the tag runs.
pub fn read_quoted_timeout(tag: &mut Tag) {
    let name = match tag.name.key.as_str() {
        "LOCK" => "timeout",
        "SETTING" => "requestTimeout",
        _ => return,
    };
    for Attribute { value, .. } in tag.attributes.iter_mut().filter(|it| it.name.is(name)) {
        if let Some(seconds) = value.as_text().and_then(|text| text.parse::<u32>().ok()) {
            value.kind = ExprKind::Number(seconds.into());
        }
    }
}

/// Turns `<cfcase value="a,b">` into a case for each value, which falls through to the next.
pub fn split_listed_cases(cases: &mut Vec<Case>) {
    for mut case in std::mem::take(cases) {
        let constant =
            |part: &Option<Expr>| Some((part.as_ref()?.as_text()?.clone(), part.as_ref()?.span));
        if let Some(((list, span), (delimiters, _))) =
            constant(&case.value).zip(constant(&case.delimiters))
        {
            let value = |item| Some(Expr::new(ExprKind::Text(Literal::new(item)), span));
            let mut values = Vec::from_iter(split_at_any(&list, &delimiters).map(value));
            (case.value, case.delimiters) = (values.pop().flatten(), None);
            let empty = |value| Case { value, delimiters: None, body: vec![], ends_switch: false };
            cases.extend(values.into_iter().map(empty));
        }
        cases.push(case);
    }
}

/// Rewrites `isDefined("a.b")` as `!isNull(a.b)`, so that the path is parsed once and can use slots.
pub fn spell_out_is_defined(expr: &mut Expr) {
    let ExprKind::Call(call) = &mut expr.kind else { return };
    if let ExprKind::Variable(site) = &mut call.callee.kind
        && site.name.is("isDefined")
        && let [Argument { name: None, value }] = &mut *call.arguments
        && let Some(path) = value.as_text().and_then(|path| parse_variable(path, value.span))
    {
        (site.name, *value) = (Name::interned("isNull"), path);
        let is_null = Expr::new(std::mem::replace(&mut expr.kind, ExprKind::Null), expr.span);
        expr.kind = ExprKind::Not(Box::new(is_null));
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
