<cfinclude template="../show.cfm"><cfscript>
about = getMetadata(new Ticket());
show([about.singleton, about.cached, about.synchronized, about.persistent, about.extends.name]);
show(about.properties[1]);
show(new Ticket({ clerk: "ann" }).getClerk());
show(new Ticket().prefix);
show(getComponentStaticScope("Ticket").prefix);
showErrorType(() => new Ticket().setEmail("nobody"));
</cfscript>
