<cfscript>
board = {"title": "Sprint", "revision": 0, "columns": []};
for (c = 1; c <= 4; c++) { cards = []; for (k = 1; k <= 6; k++) cards.append({"id": c * 10 + k, "text": 'Do "task" #k#', "labels": ["a", "b#k#"], "owner": {"name": "dev#c#", "active": true}}); board.columns.append({"name": "col#c#", "cards": cards}); }
history = []; total = 0;
for (i = 1; i <= 5000; i++) {
	history.append(duplicate(board));
	if (history.len() > 10) history.deleteAt(1);
	from = board.columns[i % 4 + 1].cards;
	if (from.len()) { card = from[1]; from.deleteAt(1); board.columns[i * i % 7 % 4 + 1].cards.append(card); }
	board.revision++;
	if (i % 7 == 0) board = history.pop();
	if (i % 3 == 0) board = deserializeJSON(serializeJSON(board));
	total += board.columns[2].cards.len();
}
writeOutput(total & " " & board.revision);
</cfscript>
