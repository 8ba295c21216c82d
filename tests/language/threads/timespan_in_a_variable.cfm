<!--- cfmini: --seed 1 --datasource d=jdbc:sqlite::memory: ---><cfinclude template="../show.cfm"><cfscript>
// As a number of days, this one is also a likely number of seconds.
threeHours = createTimeSpan(0, 3, 0, 0);
setting requestTimeout=threeHours;
thread name="holder" { lock name="slow" timeout=1 { sleep(120000); } }
sleep(10);
for (seconds in [0.125, 0.0025]) showError(() => { lock name="slow" timeout=seconds {} });
lock name="slow" timeout=threeHours { show("taken"); }

show(queryExecute("SELECT ? * 8 AS day", [threeHours], { datasource: "d" }).day);
show(serialize(getApplicationSettings().sessionTimeout));
showError(() => { application sessionTimeout="0,1,30,0"; });
</cfscript>
