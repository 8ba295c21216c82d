//! A syntax tree on one line, with every operator in brackets, so that a test can spell it out.

use cfmini::syntax::tree::*;

fn join<T>(items: &[T], separator: &str, show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(separator)
}

fn words(words: &[String]) -> String {
    words.iter().filter(|word| !word.is_empty()).cloned().collect::<Vec<_>>().join(" ")
}

fn when(condition: bool, word: &str) -> String {
    if condition { word.into() } else { String::new() }
}

pub fn template(template: &Template) -> String {
    let component = template.component.as_ref().map(|component| {
        words(&[
            if component.is_interface { "interface" } else { "component" }.into(),
            attributes(&component.attributes),
            join(&component.properties, " ", |it| format!("property({})", attributes(it))),
            when(
                !component.static_body.is_empty(),
                &format!("static{}", block(&component.static_body)),
            ),
        ])
    });
    let functions = join(&template.functions, " ", |it| function(it));
    words(&[component.unwrap_or_default(), functions, join(&template.body, "; ", statement)])
}

fn function(function: &Function) -> String {
    let parameters = join(&function.parameters, ", ", |parameter| {
        words(&[
            when(parameter.required, "required"),
            when(parameter.kind != Type::Any, parameter.kind.name()),
            parameter.name.to_string(),
            parameter.default.as_ref().map(|it| format!("= {}", expr(it))).unwrap_or_default(),
            attributes(&parameter.metadata),
        ])
    });
    let name = function.name.as_ref().map_or("fn".into(), ToString::to_string);
    words(&[
        when(function.access != Access::Public, &format!("{:?}", function.access)),
        when(function.is_static, "static"),
        when(function.returns != Type::Any, function.returns.name()),
        format!("{name}({parameters})"),
        function.output.map(|output| format!("output:{output}")).unwrap_or_default(),
        when(function.local_mode, "modern"),
        attributes(&function.metadata),
        block(&function.body),
    ])
}

fn attributes(attributes: &[Attribute]) -> String {
    join(attributes, " ", |attribute| format!("{}={}", attribute.name, expr(&attribute.value)))
}

fn block(block: &Block) -> String {
    format!("{{{}}}", join(block, "; ", statement))
}

fn optional(value: &Option<Expr>) -> String {
    value.as_ref().map(expr).unwrap_or_default()
}

fn statement(statement: &Stmt) -> String {
    let label = |label: &Option<_>| label.as_ref().map(|it| format!("@{it}")).unwrap_or_default();
    match &statement.kind {
        StmtKind::Text { text } => format!("'{}'", text.as_str()),
        StmtKind::Print(value) => format!("#{}#", expr(value)),
        StmtKind::Expr(value) => expr(value),
        StmtKind::If { branches, otherwise } => words(&[
            join(branches, " else", |(test, body)| format!("if {} {}", expr(test), block(body))),
            when(!otherwise.is_empty(), &format!("else {}", block(otherwise))),
        ]),
        StmtKind::Switch(switch) => {
            let cases = join(&switch.cases, " ", |case| {
                let split = case.delimiters.as_ref().map(|it| format!("/{}", expr(it)));
                let (value, end) = (optional(&case.value), when(case.ends_switch, "."));
                format!("case({value}{}){}{end}", split.unwrap_or_default(), block(&case.body))
            });
            format!("switch {} {cases}", expr(&switch.subject))
        }
        StmtKind::Loop(repeat) => {
            let head = match &repeat.kind {
                LoopKind::For { start, condition, step } => {
                    format!("for({};{};{})", optional(start), optional(condition), optional(step))
                }
                LoopKind::DoWhile { condition } => format!("do({})", expr(condition)),
                LoopKind::ForIn { target, collection } => {
                    format!("for({} in {})", expr(target), expr(collection))
                }
            };
            words(&[label(&repeat.label), head, block(&repeat.body)])
        }
        StmtKind::Try(attempt) => words(&[
            format!("try {}", block(&attempt.body)),
            join(&attempt.catches, " ", |catch| {
                format!("catch({} {}) {}", catch.kind, expr(&catch.target), block(&catch.body))
            }),
            when(!attempt.finally.is_empty(), &format!("finally {}", block(&attempt.finally))),
        ]),
        StmtKind::Return(value) => words(&["return".into(), optional(value)]),
        StmtKind::Break(name) => format!("break{}", label(name)),
        StmtKind::Continue(name) => format!("continue{}", label(name)),
        StmtKind::Rethrow => "rethrow".into(),
        StmtKind::Tag(tag) => {
            let head = words(&[tag.name.to_string(), attributes(&tag.attributes)]);
            format!("<{head}>{}", tag.body.as_ref().map(block).unwrap_or_default())
        }
    }
}

fn key(key: &Key) -> String {
    match key {
        Key::Name(name) => name.to_string(),
        Key::Path(names) => join(names, "/", ToString::to_string),
        Key::Computed(value) => format!("[{}]", expr(value)),
    }
}

fn arguments(arguments: &[Argument]) -> String {
    join(arguments, ", ", |argument| match &argument.name {
        Some(name) => format!("{}: {}", key(name), expr(&argument.value)),
        None => expr(&argument.value),
    })
}

pub fn expr(value: &Expr) -> String {
    let binary =
        |left, operator: &str, right| format!("({} {operator} {})", expr(left), expr(right));
    match &value.kind {
        ExprKind::Null => "null".into(),
        ExprKind::Bool(value) => value.to_string(),
        ExprKind::Number(value) => value.to_string(),
        ExprKind::Text(text) => format!("'{}'", text.as_str()),
        ExprKind::Concat(parts) => format!("&({})", join(parts, " ", expr)),
        ExprKind::Array(items) => format!("[{}]", join(items, ", ", expr)),
        ExprKind::Struct { entries, .. } => {
            format!("{{{}}}", join(entries, ", ", |(k, v)| format!("{}: {}", key(k), expr(v))))
        }
        ExprKind::Closure(closure) => function(closure),
        ExprKind::Variable(site) => site.name.to_string(),
        ExprKind::Scope(scope) => scope.name().to_uppercase(),
        ExprKind::Declare(target) => format!("var {}", expr(target)),
        ExprKind::Member { object, site, safe } => {
            format!("{}{}.{}", expr(object), when(*safe, "?"), site.name)
        }
        ExprKind::Index { object, index } => format!("{}[{}]", expr(object), expr(index)),
        ExprKind::Static { component, name } => format!("{}::{name}", component.as_str()),
        ExprKind::Call(call) => format!("{}({})", expr(&call.callee), arguments(&call.arguments)),
        ExprKind::New(new) => format!("new {}({})", expr(&new.path), arguments(&new.arguments)),
        ExprKind::Not(operand) => format!("(not {})", expr(operand)),
        ExprKind::Negate(operand) => format!("(-{})", expr(operand)),
        ExprKind::Arithmetic(op, left, right) => binary(left, &format!("{op:?}"), right),
        ExprKind::Compare(op, left, right) => binary(left, &format!("{op:?}"), right),
        ExprKind::Logic(op, left, right) => binary(left, &format!("{op:?}"), right),
        ExprKind::Ternary(parts) => format!("?({})", join(&parts[..], " ", expr)),
        ExprKind::Elvis(left, right) => binary(left, "?:", right),
        ExprKind::Assign { target, value } => binary(target, "=", value),
        ExprKind::Update { op, target, value } => binary(target, &format!("{op:?}="), value),
        ExprKind::Append { target, value } => binary(target, "&=", value),
        ExprKind::Increment { target, by, postfix: true } => format!("({} {by:+})", expr(target)),
        ExprKind::Increment { target, by, .. } => format!("({by:+} {})", expr(target)),
        ExprKind::InlineComponent(inline) => format!("new {{{}}}", template(inline)),
        ExprKind::Unsupported(what) => format!("unsupported: {what}"),
        resolved => panic!("the parser made a resolved node: {resolved:?}"),
    }
}
