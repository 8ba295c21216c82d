<!--- cfmini: --seed 1 --->
<cfscript>
setting requestTimeout=createTimeSpan(2, 0, 0, 0);
thread name="holder" { lock name="slow" timeout=1 { sleep(60000); } }
sleep(10);
lock name="slow" timeout=createTimeSpan(1, 0, 0, 0) { writeOutput("a day;"); }

thread name="second" { lock name="slow" timeout=1 { sleep(60000); } }
sleep(10);
twoHours = createTimeSpan(0, 2, 0, 0);
lock name="slow" timeout=twoHours { writeOutput("two hours"); }
</cfscript>
