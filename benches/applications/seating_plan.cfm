<cfscript>
function findBlock(required array hall, required numeric wanted) {
	for (var r = 1; r <= arrayLen(hall); r++) {
		var run = 0;
		for (var s = 1; s <= arrayLen(hall[r]); s++) {
			run = hall[r][s] == "" ? run + 1 : 0;
			if (run == wanted) return {row: r, seat: s - wanted + 1};
		}
	}
}
total = 0; turnedAway = 0;
for (show = 1; show <= 83; show++) {
	hall = [];
	for (r = 1; r <= 12; r++) { seats = []; arraySet(seats, 1, 22, ""); arrayAppend(hall, seats); }
	for (party = 1; party <= 85; party++) {
		wanted = (party * party + show) % 6 + 1;
		block = findBlock(hall, wanted);
		if (isNull(block)) { turnedAway++; continue; }
		for (s = 0; s < wanted; s++) hall[block.row][block.seat + s] = "P" & party;
		total += wanted * (60 - block.row * 2);
	}
}
writeOutput(total & " " & turnedAway);
</cfscript>
