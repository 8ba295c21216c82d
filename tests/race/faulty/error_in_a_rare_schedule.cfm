<!--- race: ? --->
<!--- The thread fails only if it runs between the page's two locks. --->
<cfscript>
settings = { mode: "a" };
thread name="reader" {
    lock name="settings" timeout=5 { thread.mode = settings.mode; } // lost-error
}
lock name="settings" timeout=5 { structDelete(settings, "mode"); }
lock name="settings" timeout=5 { settings.mode = "a"; }
thread action="join";
</cfscript>
