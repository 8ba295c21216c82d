<cfscript>
application.best = createObject("java", "java.util.concurrent.atomic.AtomicInteger").init(50);
</cfscript>
