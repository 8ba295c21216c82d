component {
    function evict(key) { lock name="cache" timeout="5" { variables.entries.delete(key); } }
    function sweep() {
        for (var key in variables.entries) { // warning
            if (variables.entries[key].isStale) evict(key);
        }
    }
    function locked() {
        lock name="cache" type="readonly" timeout="5" {
            for (var key in variables.entries) show(variables.entries[key]);
        }
    }
    function keysOnly() { for (var key in variables.entries) show(key); }
    function copied() {
        var copy = structCopy(variables.entries);
        for (var key in copy) show(copy[key]);
    }
}
