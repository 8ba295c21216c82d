<cfinclude template="../show.cfm"><cfscript>
function reset() { variables.n = 1; variables.keys = { n: 1 }; variables.list = [1]; request.n = 1; variables.calls = 0; }
function meddle() { variables.n = 10; keys.n = 10; list[1] = 10; request.n = 10; calls++; return 2; }

// A compound assignment evaluates its right side before it reads its target.
reset(); n += meddle(); show("#n#");
reset(); variables.n -= meddle(); show("#n#");
reset(); request.n *= meddle(); show("#request.n#");
reset(); keys.n /= meddle(); show("#keys.n#");
reset(); list[1] += meddle(); show("#list[1]#");
reset(); n &= meddle(); show(n);
reset(); request.n &= meddle(); show(request.n);
reset(); list[1] &= meddle(); show(list[1]);
function inSlots() {
    var count = 1; var text = "a"; var at = 1; var pair = [1, 2];
    count += count++; text &= (text = "b"); pair[at] += at++;
    return "#count# #text# #pair.toList()#";
}
show(inSlots());

// Spelled out, it reads first.
reset(); n = n + meddle(); show("#n#");
reset(); n = n & meddle(); show(n);

// The left side of `&` is made text before the right side is evaluated.
reset(); showErrorType(() => keys & meddle()); show("#calls#");
</cfscript>
