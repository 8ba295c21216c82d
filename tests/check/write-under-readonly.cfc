component {
    function init() { variables.entries = {}; }
    function get(key) {
        lock name="cache" type="readonly" timeout="5" {
            variables.entries[key].hits++; // warning
            structDelete(application.stale, key); // warning
            touch();
            var copy = duplicate(variables.entries);
            copy.extra = 1;
            request.last = key;
            lock name="misses" timeout="5" { this.misses++; }
        }
    }
    private function touch() { this.touched = now(); } // warning
    function put(key, mode) {
        lock name="cache" timeout="5" {
            lock name="cache" type="readonly" timeout="5" { variables.entries[key] = {}; }
        }
        lock name="cache" type=mode timeout="5" { variables.entries[key] = {}; }
    }
}
