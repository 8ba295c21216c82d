<cfscript>
application.holds = { h1: { expired: true }, h2: { expired: false }, h3: { expired: true } };
application.released = 0;
</cfscript>
