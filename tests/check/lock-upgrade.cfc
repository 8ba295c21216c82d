component {
    function get(key) {
        lock name="cache_#arguments.key#" type="readonly" timeout="5" { fill(key); }
    }
    private function fill(key) { lock name="Cache_" & key timeout="5" {} } // error
    function scoped() {
        lock scope="session" type="readOnly" timeout="5" {
            lock scope="session" type="exclusive" timeout="5" {} // error
        }
    }

    function silent(a, b) {
        lock name="x" timeout="5" {
            lock name="x" type="readonly" timeout="5" { lock name="x" timeout="5" {} }
        }
        lock name="row_#a#" type="readonly" timeout="5" { lock name="row_#b#" timeout="5" {} }
        lock name="y" type="readonly" timeout="5" {
            thread name=createUUID() { lock name="y" timeout="5" {} }
        }
        lock name="y" timeout="5" {}
    }
}
