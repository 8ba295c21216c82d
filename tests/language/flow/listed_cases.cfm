<cffunction name="sort" output="false">
	<cfargument name="subject">
	<cfset var seen = "">
	<cfswitch expression="#subject#">
		<cfcase value="red,Green"><cfset seen &= "colour"></cfcase>
		<cfdefaultcase><cfset seen &= "other"></cfdefaultcase>
		<cfcase value="1;2.50|a,b" delimiters=";|"><cfset seen &= "mixed"></cfcase>
		<cfcase value="empty,nothing"></cfcase>
		<cfcase value="x,,y"><cfset seen &= "gap"></cfcase>
	</cfswitch>
	<cfreturn seen>
</cffunction>
<cfoutput><cfloop array="#['red', 'GREEN', 'red,Green', 1, '2.5', 'a,b', 'a', 'empty', 'nothing', '', 'y', '01', true]#" index="subject">[#subject#] #sort(subject)#
</cfloop></cfoutput>
