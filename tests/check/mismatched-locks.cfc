component {
    function init(code) {
        variables.lockName = "card_" & code;
        lock name="setup" timeout="5" { this.balance = 0; }
    }
    function spend(n) { lock name=variables.lockName timeout="5" { this.balance -= n; } }
    function refund(id, n) { lock name="CARD_#id#" timeout="5" { this.balance += n; } }
    function topUp(id, n) { lock name="cards_#id#" timeout="5" { this.balance += n; } } // warning

    function visit() { lock scope="application" timeout="5" { application.visits++; } }
    function leave() { lock name="visits" timeout="5" { application.visits--; } } // warning
    function visits() { lock name="visit" type="readonly" timeout="5" { return application.visits; } } // warning

    function sell(sku) { lock name="stock-#sku#" timeout="5" { application.stock[sku]--; } }
    function sellA1() { lock name="stock-A1" timeout="5" { application.stock["A" & 1]--; } }
    function restock(name, sku) { lock name=name timeout="5" { application.stock[sku]++; } }
    function left() { lock name="left" timeout="5" { session.sides.left++; } }
    function right() { lock name="right" timeout="5" { session.sides.right++; } }
    function both() {
        lock name="left" timeout="5" { lock name="extra" timeout="5" { session.sides.left++; } }
    }
}
