<cfinclude template="_again.cfm">
