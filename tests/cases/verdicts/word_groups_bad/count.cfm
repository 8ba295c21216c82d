<cfscript>
request.groups = {};
words = ["apple", "berry", "acorn"];
for (i = 1; i <= 3; i++) {
	thread name="counter#i#" letter="#left(words[i], 1)#" {
		if (!structKeyExists(request.groups, attributes.letter)) {
			lock name="groups" timeout="10" {
				request.groups[attributes.letter] = 0;
			}
		}
		lock name="groups" timeout="10" { request.groups[attributes.letter]++; }
	}
}
thread action="join" name="counter1,counter2,counter3" throwOnError=true;
writeOutput("a=#request.groups.a# b=#request.groups.b#");
</cfscript>
