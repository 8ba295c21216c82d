<cfscript>
total = 0;
for (i = 1; i <= 8000; i++) {
	c = new Contact().populate({firstName: "Ann#i#", lastName: "Lee", email: " Ann#i#@Example.ORG ", score: i % 40, token: "x"});
	c.setScore(c.getScore() + len(c.getEmail()));
	m = i % 2 ? c.getMemento() : c.getMemento(fields = "email,score,phone");
	total += m.score + structCount(m);
}
writeOutput(total);
</cfscript>
