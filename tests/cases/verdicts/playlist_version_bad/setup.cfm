<cfscript>
application.store = new PlaylistStore();
</cfscript>
