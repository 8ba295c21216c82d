<cfscript>
rare = 0;
for (id in application.books) if (application.books[id].rare) rare++;
slip = application.slips.issue();
pages = 0;
for (id in application.books) pages += application.books[id].pages;
writeOutput("Slip #slip#. We hold #rare# rare books and #pages# pages.");
</cfscript>
