<cfscript>
lock name="member_#url.user#" timeout="10" {
	owners = queryExecute("SELECT COUNT(*) AS n FROM member WHERE project = :p AND role = 'owner'", { p: url.project });
	if (owners.n > 1) {
		queryExecute("UPDATE member SET role = 'guest' WHERE project = :p AND name = :u", { p: url.project, u: url.user });
		writeOutput("You are now a guest");
	} else {
		writeOutput("A project needs an owner");
	}
}
</cfscript>
