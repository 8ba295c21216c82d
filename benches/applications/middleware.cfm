<cfscript>
function counter() { var n = 0; return {hit: function() { return ++n; }, value: function() { return n; }}; }
denied = counter();
layers = [
	function(req, next) { req.parts = req.path.listToArray("/"); return next(req); },
	function(req, next) { if (req.parts.first() == "admin" && !req.roles.some((r) => r == "admin")) { denied.hit(); return {status: 403, body: "", headers: {}}; } return next(req); },
	function(req, next) { req.params = req.params.filter((k, v) => v.trim().len() > 0).map((k, v) => v.trim().lCase()); return next(req); },
	function(req, next) { var res = next(req); res.headers["Content-Length"] = res.body.len(); return res; }
];
app = layers.reverse().reduce(function(inner, layer) { return function(req) { return layer(req, inner); }; }, function(req) { return {status: 200, body: req.parts.toList(":") & req.params.q & req.params.count(), headers: {}}; });
total = 0;
for (i = 1; i <= 20000; i++) {
	res = app({path: (i % 4 ? "/shop" : "/admin") & "/list/#i#", roles: i % 3 ? ["user"] : ["user", "admin"], params: {q: " Shoes#i# ", sort: i % 2 ? "name" : " "}});
	total += res.status + (res.headers["Content-Length"] ?: 0);
}
writeOutput(total & " " & denied.value());
</cfscript>
