<cfscript>
vacant = queryExecute("SELECT id FROM locker WHERE id = :id AND holder IS NULL", { id: form.locker });
hired = vacant.recordCount == 1;
if (hired) {
	queryExecute("UPDATE locker SET holder = :m WHERE id = :id AND holder IS NULL", { m: form.member, id: form.locker });
}
if (hired) queryExecute("INSERT INTO bill VALUES (:m, 30)", { m: form.member });
writeOutput(hired ? "The locker is yours" : "That locker is taken");
</cfscript>
