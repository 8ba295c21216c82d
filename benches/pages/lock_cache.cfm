<cfscript>
application.cache = new Cache();
for (t = 1; t <= 8; t++) {
    thread name="w" & t {
        sum = 0;
        for (j = 1; j <= 20000; j++) sum += application.cache.fetch("key" & (j mod 300)).size;
        thread.sum = sum;
    }
}
thread action="join";
writeOutput(w1.sum + w8.sum);
</cfscript>
