<cfset total = 0>
<cfloop from="1" to="400" index="term">
	<cfset book = createObject("component", "GradeBook")><cfset letters = "">
	<cfloop from="1" to="30" index="s">
		<cfloop from="1" to="10" index="test"><cfset book.record(student="pupil#s#", score=40 + (s * test + term) MOD 61, late=(s + test) MOD 7 EQ 0)></cfloop>
		<cfset letters = listAppend(letters, book.letter("pupil#s#"))>
	</cfloop>
	<cfset total += listValueCount(letters, "A") * 3 + listValueCount(letters, "C")>
</cfloop>
<cfoutput>#total#</cfoutput>
