<cfscript>
stores = []; districts = {};
for (i = 1; i <= 30; i++) stores.append({id: i, x: i * 37 % 200, y: i * 91 % 200, open: i % 7 != 0});
for (i = 0; i < 500; i++) districts["Z" & (1000 + i)] = {x: i * 13 % 200, y: i * 29 % 200};
function blocks(a, b) { return abs(a.x - b.x) + abs(a.y - b.y); }
function nearest(required string zip) {
	var here = variables.districts[arguments.zip];
	var best = {id: 0, distance: 9999};
	for (var store in variables.stores) { if (!store.open) continue; var d = blocks(here, store); if (d < best.distance) best = {id: store.id, distance: d}; }
	return best;
}
for (t = 1; t <= 4; t++) thread name="finder#t#" shift=t {
	thread.sum = 0;
	for (var n = 1; n <= 5900; n++) { var hit = nearest("Z" & (1000 + n * attributes.shift % 500)); thread.sum += hit.id + hit.distance; }
}
thread action="join";
total = 0;
for (t = 1; t <= 4; t++) total += cfthread["finder#t#"].sum;
writeOutput(total);
</cfscript>
