<cfinclude template="../show.cfm"><cfscript>
application.renderer = new Renderer();
for (renderer in [new Renderer(), application.renderer]) {
    show(renderer.view("main", "of the call"));
    show(request.seen);
}
</cfscript>
