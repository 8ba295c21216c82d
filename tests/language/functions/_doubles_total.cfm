<cfset total *= 2>
