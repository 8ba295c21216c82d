<cflock name="menu" type="exclusive" timeout="10">
	<cfquery>DELETE FROM dish</cfquery>
	<cfquery>INSERT INTO dish VALUES ('curry', 11)</cfquery>
	<cfquery>INSERT INTO dish VALUES ('flan', 4)</cfquery>
</cflock>
Published
