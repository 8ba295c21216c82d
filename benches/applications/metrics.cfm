<cfscript>
server.heldMetrics = {count: 0, timers: {}};
void function observe(required string name, required numeric ms) {
	lock scope="server" type="exclusive" timeout="30" {
		if (!server.heldMetrics.timers.keyExists(arguments.name)) server.heldMetrics.timers[arguments.name] = {sum: 0, worst: 0, bands: [0, 0, 0, 0]};
		local.timer = server.heldMetrics.timers[arguments.name];
		local.timer.sum += arguments.ms;
		local.timer.worst = max(local.timer.worst, arguments.ms);
		local.timer.bands[arguments.ms \ 250 + 1]++;
		server.heldMetrics.count++;
	}
}
for (t = 1; t <= 4; t++) thread name="node#t#" salt=t {
	var events = ["main.home", "user.login", "cart.add", "cart.pay", "api.search"];
	for (var i = 1; i <= 15000; i++) observe(name = replace(events[i % 5 + 1], ".", "_"), ms = (i * 31 + attributes.salt * 7) % 1000);
}
thread action="join";
writeOutput("#server.heldMetrics.count# #server.heldMetrics.timers.cart_add.sum# #server.heldMetrics.timers.user_login.bands[2]#");
</cfscript>
