<cflock name="menu_cache" type="readonly" timeout="10">
	<cfquery name="menu" cachedwithin="#createTimeSpan(0, 6, 0, 0)#">SELECT name, price FROM dish ORDER BY name</cfquery>
</cflock>
Primed
