component {
    function add(item) {
        var cart = contents();
        cart.append(item);
        save(cart);
    }
    private function contents() {
        lock scope="session" type="readonly" timeout="5" { return duplicate(session.cart); }
    }
    private function save(cart) {
        lock scope="session" timeout="5" { session.cart = cart; } // warning
    }
    function next() {
        var number = variables.last + 1;
        lock name="last" timeout="5" { variables.last = number; } // warning
    }

    function whole(item) {
        lock scope="session" timeout="5" {
            var cart = contents();
            cart.append(item);
            session.cart = cart;
        }
    }
    function compareAndSet() {
        var seen = application.version;
        lock name="version" timeout="5" {
            if (application.version == seen) application.version = seen + 1;
        }
    }
    function readAgain() {
        var total = application.total;
        lock name="total" timeout="5" {
            total = application.total;
            application.total = total + 1;
        }
    }
}
