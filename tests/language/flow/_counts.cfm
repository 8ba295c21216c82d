<cfset runs++>
