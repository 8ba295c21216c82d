<cfscript>
request.delivered = [];
function sign(required string body, required string secret) { return lCase(hmac(arguments.body, arguments.secret, "HMACSHA256")); }
function notify(required struct event) {
	var names = [];
	for (var h = 1; h <= 10; h++) {
		names.append("hook_#event.id#_#h#");
		thread name=names[h] event=arguments.event secret="key#h#" {
			var signature = sign("#attributes.event.type#:#attributes.event.id#:#attributes.event.items.toList()#", attributes.secret);
			lock name="deliveries" timeout="30" { request.delivered.append(inputBaseN(left(signature, 3), 16)); }
		}
	}
	thread action="join" name=names.toList();
}
for (e = 1; e <= 59; e++) notify({id: e, type: e % 2 ? "order.paid" : "order.sent", items: [e, e + 1, e + 2]});
writeOutput(request.delivered.len() & " " & request.delivered.sum());
</cfscript>
