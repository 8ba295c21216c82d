<cfscript>
application.accounts = { a: 1000, b: 1000, c: 1000, d: 1000 };
function transfer(required string first, required string second) {
    lock name="account-" & arguments.first type="exclusive" timeout="30" {
        lock name="account-" & arguments.second type="exclusive" timeout="30" {
            application.accounts[arguments.first] -= 1;
            application.accounts[arguments.second] += 1;
        }
    }
}
for (t = 1; t <= 4; t++) {
    thread name="w" & t {
        for (j = 1; j <= 5000; j++) transfer(j mod 2 ? "a" : "b", j mod 3 ? "c" : "d");
    }
}
thread action="join";
writeOutput(application.accounts.a & " " & application.accounts.d);
</cfscript>
