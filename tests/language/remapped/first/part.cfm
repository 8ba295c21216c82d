<cfset origin = "first">
