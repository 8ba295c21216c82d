<cfscript>
boolean function holds(required struct rule, required struct facts) {
	switch (arguments.rule.op) {
		case "all": for (local.r in arguments.rule.rules) if (!holds(local.r, arguments.facts)) return false; return true;
		case "any": for (local.r in arguments.rule.rules) if (holds(local.r, arguments.facts)) return true; return false;
		case "not": return !holds(rule = arguments.rule.rule, facts = arguments.facts);
		case "over": return arguments.facts[arguments.rule.field] > arguments.rule.value;
		case "in": case "oneOf": return listFindNoCase(arguments.rule.value, arguments.facts[arguments.rule.field]) > 0;
		case "has": return arguments.facts[arguments.rule.field] contains arguments.rule.value;
		default: return arguments.facts[arguments.rule.field] == arguments.rule.value;
	}
}
policy = {op: "any", rules: [
	{op: "all", rules: [{op: "over", field: "age", value: 25}, {op: "in", field: "state", value: "NY,CA,TX"}, {op: "not", rule: {op: "over", field: "claims", value: 2}}]},
	{op: "all", rules: [{op: "has", field: "job", value: "nurse"}, {op: "is", field: "claims", value: 0}]}]};
states = ["ny", "wa", "tx", "or", "ca"]; jobs = ["Head Nurse", "Driver", "Clerk"]; accepted = 0;
for (i = 1; i <= 59000; i++) if (holds(policy, {age: 18 + i % 50, state: states[i % 5 + 1], claims: i % 4, job: jobs[i % 3 + 1]})) accepted++;
writeOutput(accepted);
</cfscript>
