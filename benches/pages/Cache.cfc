component {
    variables.entries = {};
    variables.lockName = "cache-" & createUUID();

    function fetch(required string key) {
        lock name=variables.lockName type="readonly" timeout="30" {
            if (structKeyExists(variables.entries, key)) return variables.entries[key];
        }
        lock name=variables.lockName type="exclusive" timeout="30" {
            if (!structKeyExists(variables.entries, key)) variables.entries[key] = { size: len(key) };
            return variables.entries[key];
        }
    }
}
