//! Every limit, in one place. Each is set above what real code needs, and `docs/limits.md` lists it.

// Memory

/// The memory of the whole process, unless `--max-memory` or the system sets another limit.
pub const MEMORY_BYTES: usize = 2 << 30;

/// A request or an input that has asked for less goes on until memory is a quarter past its limit.
pub const SPARED_BYTES: usize = 4 << 20;

// Source files

/// The size of one source file.
pub const FILE_BYTES: usize = 16 << 20;

/// How deep statements and expressions may nest. Each `+` or `.` in a chain is one level; `else if`
/// and `&` add none.
pub const TREE_DEPTH: usize = 2_000;

/// How deep islands of tags may nest in script. Each level reads its text once more.
pub const ISLAND_DEPTH: usize = 8;

// Sorting

/// How often a sort by callback starts again because other threads have changed the array.
pub const SORT_ATTEMPTS: usize = 1_000;

// Checking. Past these `check` looks no further, so that its time grows with a file's size.

/// How many enclosing tests, keys in a path, callers or nearby writes are looked at for one fact.
pub const CHECK_BREADTH: usize = 64;

/// How many chains of calls to one function are followed, and how long each may be.
pub const CHECK_ROUTES: usize = 12;

/// How many reads one value is traced back to.
pub const CHECK_ORIGINS: usize = 16;

// Applications and sessions

/// How many applications a server keeps. A new one ends one that has been little used.
pub const APPLICATIONS: usize = 1_000;

/// How many sessions a server keeps. A new one ends one that has been little used.
pub const SESSIONS: usize = 10_000;

/// How many fields a query string or a form may have.
pub const FORM_FIELDS: usize = 10_000;

// HTTP

/// How many connections may be open at once.
pub const CONNECTIONS: usize = 4_096;

/// The size of a request's first line and headers.
pub const HEAD_BYTES: usize = 64 << 10;

/// The size of a URL's path, without its query string.
pub const PATH_BYTES: usize = 4 << 10;

/// The size of a request's body.
pub const BODY_BYTES: usize = 16 << 20;

/// The size of all the request bodies that a server holds at once.
pub const ALL_BODIES_BYTES: usize = 256 << 20;

/// How long a client may take to send a request, beside what its size adds.
pub const READ_TIME: std::time::Duration = std::time::Duration::from_secs(10);

/// Each time that this much of a request has come, its client has a second more.
pub const SLOWEST_BYTES_PER_SECOND: usize = 16 << 10;

/// How long a connection may stay silent between requests, or leave a response unread.
pub const IDLE_TIME: std::time::Duration = std::time::Duration::from_secs(30);

/// How long running requests and threads may go on once the server is told to stop.
pub const STOP_TIME: std::time::Duration = std::time::Duration::from_secs(5);

// Values

/// The size of one string or binary value, and of one response.
pub const TEXT_BYTES: usize = 256 << 20;

/// The length of one array, and the keys of one struct.
pub const ELEMENTS: usize = 1 << 24;

/// How deep a value may nest when it is walked whole, as by `serializeJSON` or `writeDump`.
pub const VALUE_DEPTH: usize = 1_000;

/// How much of a value `writeDump` and the REPL show. They say how many items they leave out.
pub const SHOWN_BYTES: usize = 16 << 20;

// Regular expressions

/// The length of one pattern.
pub const PATTERN_BYTES: usize = 256 << 10;

/// The memory that one compiled pattern takes.
pub const AUTOMATON_BYTES: usize = 64 << 20;

/// How often one search may back up. Only look-arounds, back references and large counts make it do so.
pub const BACKTRACKS: usize = 10_000_000;

/// How many compiled patterns each thread keeps.
pub const CACHED_PATTERNS: usize = 512;

// Databases

/// How many connections a server opens to one database. Further queries wait for a free one.
pub const DATABASE_CONNECTIONS: usize = 32;

/// How long it may take to connect to a database.
pub const CONNECT_WAIT: std::time::Duration = std::time::Duration::from_secs(10);

/// How long a query with no timeout of its own waits for a connection, or for a lock in SQLite.
pub const DATABASE_WAIT: std::time::Duration = std::time::Duration::from_secs(30);

/// The size of all the results that `cachedWithin` keeps. Past it, the oldest are dropped.
pub const QUERY_CACHE_BYTES: usize = 128 << 20;

/// How many of SQLite's instructions one statement may take in a simulation, where time stands still.
pub const SIMULATED_SQL_INSTRUCTIONS: u64 = 200_000_000;

// Running code

/// How long a request may run, unless the page sets another time.
pub const REQUEST_TIME: std::time::Duration = std::time::Duration::from_secs(50);

/// How deep calls and includes may nest.
pub const CALL_DEPTH: usize = 5_000;

/// The stack of each task. Only the pages that a task touches take memory.
pub const STACK_BYTES: usize = 64 << 20;

/// The same under `ulimit -v` or `ulimit -d`, which count all of a stack. In an optimised build it
/// still holds `CALL_DEPTH` calls, or the parser at `TREE_DEPTH`.
pub const CAPPED_STACK_BYTES: usize = 16 << 20;

/// How long a task or a connection waits for a thread when the system has no more.
pub const THREAD_WAIT: std::time::Duration = std::time::Duration::from_secs(1);

/// How many threads and requests may be running at once.
pub const TASKS: usize = 10_000;

// Searching for races

/// How many requests `race` runs at once.
pub const RACE_REQUESTS: usize = 8;

/// How many threads one run under `race`, or with a timeline, may start.
pub const RACE_TASKS: usize = 2_000;

/// Under `ulimit -v`, the stack of a raced request's thread is the room divided by this, or
/// 2 MiB if that is more.
pub const CAPPED_RACE_THREADS: usize = 256;

/// The steps after which `race` takes a run never to end.
pub const RACE_RUN_STEPS: usize = 2_500_000;

/// The same for all that runs once, before the raced requests.
pub const RACE_START_STEPS: usize = 10_000_000;

/// How many actions of a run a timeline shows.
pub const TIMELINE_ACTIONS: usize = 2_000_000;
