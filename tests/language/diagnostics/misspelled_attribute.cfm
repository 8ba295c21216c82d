<!--- cfmini: exit=2 ---><cfscript>
lock name="a" timout="1" {}
</cfscript>
