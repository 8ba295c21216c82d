<!--- cfmini: --seed 1 ---><cfinclude template="../show.cfm"><cfscript>
ticket = new Ticket();
for (i = 1; i <= 4; i++) thread name="t#i#" { ticket.next(); }
thread action="join";
show(ticket.count());
show(ticket.next());
</cfscript>
