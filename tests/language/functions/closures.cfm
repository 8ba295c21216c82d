<cfscript>
function show(value) { writeOutput(serializeJSON(value) & chr(10)); }
function counter(start) { var count = start; return () => ++count; }
function nested(a) { return (b) => (c) => a & b & c; }
function late() { var read = () => value; var value = "set later"; return read(); }
function recursive() { var factorial = (n) => n < 2 ? 1 : n * factorial(n - 1); return factorial(5); }
function writesArgument(a) { var change = function() { a = "changed"; other = "page"; }; change(); return a; }

first = counter(0);
another = counter(10);
show([first(), first(), another()]);
show(nested("a")("b")("c"));
show(late());
show(recursive());
show(writesArgument("given") & " " & variables.other);
holder = { twice: (n) => n * 2 };
show([holder.twice(2), holder["twice"](3), (function() { return 4; })()]);
</cfscript>
