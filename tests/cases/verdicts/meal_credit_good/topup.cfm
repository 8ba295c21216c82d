<cfscript>
lock name="card_#url.card#" timeout="10" {
	transaction {
		card = queryExecute("SELECT credit FROM card WHERE id = :id", { id: url.card });
		queryExecute("UPDATE card SET credit = :c WHERE id = :id", { c: card.credit + url.amount, id: url.card });
	}
}
writeOutput("Topped up");
</cfscript>
