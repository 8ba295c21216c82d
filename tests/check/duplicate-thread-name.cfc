component {
    function inLoop(orders) {
        for (var order in orders) { thread name="mailer" {} } // warning
    }
    function twice() { audit(); audit(); }
    private function audit() {
        var name = "audit";
        thread name=name {} // warning
    }
    function leftRunning() { thread name="logger" {} } // warning

    function joined(flag) {
        if (flag) { thread name="part" {} } else { thread name="part" {} }
        thread action="join" name="part";
    }
    function computed(id) { thread name="job_#id#" {} }
    function asksFirst() { if (!structKeyExists(cfthread, "once")) { thread name="once" {} } }
    function init() { thread name="warmUp" {} }
}
