component {
    function refresh() {
        lock name="rates" timeout="5" {
            cfhttp(url = "/rates"); // note
            sleep(100); // note
            load();
            thread name=createUUID() { sleep(100); }
        }
        sleep(100);
    }
    private function load() { return queryExecute("SELECT 1"); } // note
}
