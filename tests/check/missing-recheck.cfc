component {
    function token() {
        if (!len(variables.token)) {
            lock name="token" timeout="5" { variables.token = issuer.next(); } // warning
        }
    }
    function rates() {
        lock name="rates" type="readonly" timeout="5" {
            if (structKeyExists(application, "rates")) return application.rates;
        }
        lock name="rates" timeout="5" { application.rates = load(); } // warning
    }
    function sell() { if (application.stock > 0) take(); }
    private function take() { lock name="stock" timeout="5" { application.stock--; } } // warning
    function page(key) {
        if (!variables.pages.keyExists(key)) {
            lock name="pages" timeout="5" { variables.pages[key] = render(key); } // note
        }
    }

    function start() {
        if (!isReady()) {
            lock name="start" timeout="5" {
                if (isReady()) return;
                variables.ready = true;
            }
        }
    }
    private function isReady() { return variables.ready; }
    function reserve() {
        lock name="stock" timeout="5" {
            if (application.stock < 1) return;
            application.stock--;
        }
        if (!payment.succeeds()) {
            lock name="stock" timeout="5" { application.stock++; }
        }
    }
    function pool() {
        if (isNull(application.pool)) {
            lock name="pool" timeout="5" { application.pool = application.pool ?: new Pool(); }
        }
    }
    function forget() {
        if (structKeyExists(session, "flash")) {
            lock scope="session" timeout="5" { session.flash = {}; }
        }
    }
    function drain() {
        if (application.queue.len()) {
            lock name="queue" timeout="5" {
                var batch = application.queue;
                application.queue = [];
            }
        }
    }
    function sell() {
        lock name="seats" type="readonly" timeout="5" { var isFree = application.seats > 0; }
        lock name="seats" timeout="5" { if (isFree) application.seats--; } // warning
    }
}
