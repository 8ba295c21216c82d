<cflock name="kitchen" timeout="2" throwontimeout="false">
	<cfset application.allergies[url.guest] = url.allergy>
	<cfset sleep(3000)><!--- Stands for reprinting the kitchen's sheet. --->
</cflock>
Noted
