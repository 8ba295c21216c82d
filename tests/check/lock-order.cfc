component {
    function sell(id) { lock name="stock_#id#" timeout="5" { record(); } }
    private function record() { lock scope="application" timeout="5" {} }
    function refund(sku) {
        lock scope="application" timeout="5" { lock name="stock_#sku#" timeout="5" {} } // warning
    }

    function readers() {
        lock name="a" type="readonly" timeout="5" { lock name="b" type="readonly" timeout="5" {} }
        lock name="b" type="readonly" timeout="5" { lock name="a" type="readonly" timeout="5" {} }
    }
    function behindOneGate() {
        lock name="gate" timeout="5" {
            lock name="c" timeout="5" { lock name="d" timeout="5" {} }
            lock name="d" timeout="5" { lock name="c" timeout="5" {} }
        }
    }
    function reentered() {
        lock name="e" timeout="5" { lock name="f" timeout="5" { lock name="e" timeout="5" {} } }
    }
}
