<cfscript>
total = 0;
for (id in [1, 2]) thread name="t#id#" {
    lock name="total" timeout="5" { variables.total++; }
    lock name="total" timeout="5" { variables.total = variables.total + 2; }
    lock name="total" timeout="5" { var seen = variables.total; }
    lock name="total" timeout="5" { variables.total = seen + 1; } // warning
}
</cfscript>
