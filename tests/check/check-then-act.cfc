component {
    function claim() {
        if (session.busy) return;
        session.busy = true; // warning
        application.orders.place();
    }
    function create() {
        if (!structKeyExists(application, "mailer")) application.mailer = new Mailer(); // warning
    }
    function collect(item) {
        if (!isDefined("session.cart")) session.cart = []; // warning
        arrayAppend(session.cart, item);
    }
    function redeem(token) {
        if (session.token == token) {
            structDelete(session, "token"); // warning
            pay.now();
        }
    }

    function book(seat, guest) {
        if (!application.seats.keyExists(seat)) application.seats[seat] = guest; // warning
    }
    function load() {
        if (application.state == "idle") {
            application.state = "loading"; // warning
            inheritedLoader();
        }
    }
    function bid() { if (url.amount > application.best) application.best = url.amount; } // warning
    function token() { if (isNull(session.csrf)) session.csrf = createUUID(); } // warning

    function harmless(key) {
        if (application.theme != url.theme) application.theme = url.theme; // note
        if (isNull(application.pageCache)) application.pageCache = {}; // note
        if (session.isAdmin) { session.isAdmin = true; audit.log(); } // note
        if (!application.pages.keyExists(key)) application.pages[key] = render(key); // note
        if (isNull(application.clock)) application.clock = injector.getInstance("Clock"); // note
        if (isNull(session.locale)) session.locale = "en"; // note
    }
    function silent() {
        if (structKeyExists(session, "flash")) structDelete(session, "flash");
        if (application.debug) application.last = now();
        lock name="pool" timeout="5" {
            if (isNull(application.pool)) application.pool = new Pool();
        }
    }
    function onApplicationStart() {
        if (isNull(application.log)) application.log = new Log();
    }
}
