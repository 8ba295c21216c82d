//! The REPL, on a pipe and on a real pseudo-terminal.

mod support;

use support::{Outcome, Site};

fn piped(input: &str) -> Outcome {
    Site::empty().cfmini_reading(&[], input)
}

#[test]
fn values_are_echoed_and_assignments_are_not() {
    let input = "x = 20\nx + 1\n'a' & x;\n[1, {'k': true}].len()\nwriteOutput('hi')\n{'k': 'v'}";
    assert_eq!(piped(input).success(), "21\n\"a20\"\n2\nhi\n{k: \"v\"}\n");
}

#[test]
fn an_input_may_span_lines_in_script_and_in_tags() {
    let input = "\u{feff}function double(n) {\r\n  return n * 2;\r\n}\r\n\
                 <cfif double(2) EQ 4>\n<cfoutput>#double(4)#</cfoutput>\n</cfif>\n\
                 if (false) {\n writeOutput('then');\n}\nelse {\n writeOutput('else');\n}\n";
    assert_eq!(piped(input).success(), "8\nelse\n");
}

const BUSY: &str =
    "thread name='h' { lock name='a' timeout=1 { request.held = 1; sleep(600000); } }
while (isNull(request.held)) sleep(1);\n";

#[test]
fn a_block_on_a_later_line_belongs_to_its_tag() {
    for head in [
        "lock name='a' timeout=0.01 throwOnTimeout=false",
        "lock name='a' timeout=0.01 throwOnTimeout=false\n\n// why\n/* and\nhow */",
        "lock\nname='a'\ntimeout=0.01\nthrowOnTimeout=false",
        "cflock(name='a', timeout=0.01, throwOnTimeout=false)",
        "if (true) lock name='a' timeout=0.01 throwOnTimeout=false",
    ] {
        let input = format!("{BUSY}{head}\n{{\n writeOutput('ran');\n}}\n'end'\n:quit");
        assert_eq!(piped(&input).success(), "\"end\"\n", "{head}");
    }
    let input = "thread name='t'\nid=7\n{\n thread.id = attributes.id;\n}\n\
                 thread action='join'\nname='t'\nx = 1\ncfthread.t.id + x";
    assert_eq!(piped(input).success(), "8\n");
}

#[test]
fn no_part_of_a_transaction_runs_outside_it() {
    let insert = "queryExecute('insert into t values (1)');";
    for statement in [
        format!("transaction action='begin'\n{{\n{insert}\nthrow('fail');\n}}"),
        format!("transaction\n{{\n{insert}\nthrow('fail');\n}}"),
        format!("transaction {{\nx = = 1;\n{insert}\n}}"),
        format!("transaction action= = 'begin'\n{{\n{insert}\n}}"),
        format!("<cftransaction>\n<cfset x = = 1>\n<cfset {}>\n</cftransaction>", &insert[..40]),
    ] {
        let input = format!(
            "q = queryExecute('create table t(a)')\n{statement}\n\
             queryExecute('select count(*) n from t').n"
        );
        let outcome =
            Site::empty().cfmini_reading(&["--datasource", "d=jdbc:sqlite::memory:"], input);
        assert_eq!((outcome.status, &*outcome.stdout), (Some(1), "0\n"), "{statement}");
    }
}

#[test]
fn a_statement_goes_on_wherever_it_would_in_a_file() {
    for (input, output) in [
        (
            "x = 1; if (x == 2) echo('a');\n\n// no\nelse\nif (x == 3) echo('b');\nelse\necho('c');",
            "c",
        ),
        ("for (i in [1]) if (i == 2) { echo('a'); }\nelse { echo('b'); }", "b"),
        (
            "try\n{ throw('x'); }\n\ncatch (a e) {}\n\ncatch (any e) { echo(1); }\n\nfinally\n{ echo(2); }",
            "12",
        ),
        ("i = 0\ndo\n{ i++; }\nwhile (i < 3);\ni", "3"),
        ("x = [3, 1]\n.map((n) => n * 2)\n// sum\n?.sum()\nx", "8"),
        ("x = 10\n- 2\n* 3\n  -1\nx", "3"),
        ("x = true\nand false\n? 1\n: 2\nx", "2"),
        ("x = 'a'\n& 'b'\n;\nx.len()", "2"),
        ("x = [4, 5]\n  [2]\nx", "5"),
        ("f = (n)\n=> n + 1\nf(1)", "2"),
        ("/** @hint 4 */\npublic\nfunction f() {}\ngetMetadata(f).hint + 0", "4"),
        ("param name='p'\ndefault=6;\np", "6"),
        ("savecontent variable='s'\n{ echo('abc'); }\ns.len()", "3"),
        (
            "<cfthread name='t'>\n<cfset thread.n = 9>\n</cfthread>\n<cfthread action='join'>\ncfthread.t.n",
            "9",
        ),
        (
            "<cfprocessingdirective suppressWhitespace='true'>\na   b\n</cfprocessingdirective>",
            "a b",
        ),
    ] {
        for line_end in ["\n", "\r\n"] {
            assert_eq!(piped(&input.replace('\n', line_end)).success().trim(), output, "{input}");
        }
    }
}

#[test]
fn a_line_that_is_an_input_by_itself_stays_one() {
    let input = "x = 5\n-x\n[1, 2].len()\n(1 + 2) * 2\nexp(0)\n.5\nx\nfunction f() {}\n++x\nx\n\
                 <cfoutput>#x#</cfoutput>\n{a: 1}\n{b: 2}";
    assert_eq!(piped(input).success(), "-5\n2\n6\n1\n0.5\n5\n6\n6\n{A: 1}\n{B: 2}\n");
}

#[test]
fn utf16_with_its_mark_can_be_piped() {
    let bytes = Vec::from_iter("\u{feff}x = 'é'\r\nx".encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(Site::empty().cfmini_reading(&[], bytes).success(), "\"é\"\n");
}

#[test]
fn a_writer_that_waits_gets_its_answer_and_cannot_go_on_with_that_input() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;

    let site = Site::empty();
    let mut command = support::command(site.path(), ["repl"]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    writeln!(input, "1 + 1").unwrap();
    assert_eq!(answers.next().unwrap(), "2");
    writeln!(input, "+ 5\n7").unwrap();
    assert_eq!(answers.next().unwrap(), "7");
    drop(input);
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&ended.stderr).contains("has already run"));
}

#[test]
fn a_long_input_ends_where_it_closes_whatever_its_strings_and_comments_hold() {
    let rows = "{ a: '(', /* [ */ b: \"it's\" }, // {\n".repeat(500);
    let tags = "<cfif true><!--- <cfloop> ---><cfset n++>\n</CFIF>\n".repeat(500);
    let input = format!("[\n{rows}0].len()\nn = 0\n<cfsilent>\n{tags}</cfsilent>\nn\nn + 1");
    assert_eq!(piped(&input).success(), "501\n500\n501\n");
    assert_eq!(piped(&format!("s = ''\n{}len(s)", "& 'ab'\n".repeat(1500))).success(), "3000\n");
}

#[test]
fn help_and_exit_need_no_colon_unless_a_variable_has_the_name() {
    assert!(piped("help").success().contains(":vars"));
    assert_eq!(piped("quit = 1\nquit\nexit\n2").success(), "1\n");
}

#[test]
fn an_error_ends_only_its_input_but_decides_the_status() {
    let outcome = piped("total = 1\ntotla\n)\ntotal");
    outcome.reports(1, &["<input 2>:1:1", "did you mean `total`?", "error[syntax]"]);
    assert_eq!(outcome.stdout, "1\n");
    piped("x = [1,\n2").reports(1, &["error[syntax]"]);
}

#[test]
fn the_default_dialect_is_the_articles_and_its_note_comes_once() {
    let input = "n = 1\n'#n#!'\n'#n#?'";
    let outcome = piped(input);
    assert_eq!(outcome.stdout, "\"#n#!\"\n\"#n#?\"\n");
    assert_eq!(outcome.stderr.matches("--dialect lucee").count(), 1);
    let lucee = Site::empty().cfmini_reading(&["repl", "--dialect", "lucee"], input);
    assert_eq!(lucee.success(), "\"1!\"\n\"1?\"\n");
}

#[test]
fn a_lock_held_by_a_thread_times_a_later_input_out() {
    let outcome = piped(
        "thread name='holder' { lock name='stock' timeout=1 { request.held = 1; sleep(600000); } }
         while (isNull(request.held)) { sleep(1); }
         lock name='stock' timeout=0.05 { writeOutput('mine'); }
         thread action='terminate' name='holder';
         lock name='stock' timeout=30 { writeOutput('free'); }",
    );
    outcome.reports(1, &["a timeout occurred", "[holder] took the lock here", "<input 1>"]);
    assert_eq!(outcome.stdout, "free\n");
}

#[test]
fn commands() {
    let outcome = piped("a = 1\n:vars\n:help left\n:reset\nisDefined('a')\n:quit\n2");
    assert_eq!(outcome.success(), "{A: 1}\nleft(string, count)\nfalse\n");
    assert!(piped(":help").success().contains(":reset"));
    piped(":hepl").reports(2, &["did you mean `:help`?"]);
}

#[test]
fn files_in_the_working_folder_are_at_hand() {
    let site = Site::new(&[("Cart.cfc", "component { this.size = 3; }"), ("part.cfm", "part")]);
    assert_eq!(
        site.cfmini_reading(&[], "new Cart().size\ninclude 'part.cfm'").success(),
        "3\npart\n"
    );
}

#[test]
fn large_and_cyclic_values_are_echoed_briefly() {
    let output = piped("a = []; a[50000] = 1; a\ns = {}; s.self = s; s").success();
    assert!(output.lines().count() < 120 && output.contains("49900 more"), "{output}");
    assert!(output.contains("(circular)"));
}

#[cfg(unix)]
mod terminal {
    use std::io::{Read, Write};
    use std::process::Child;
    use std::sync::{Arc, mpsc};
    use std::thread;
    use std::time::Duration;

    use pty_process::blocking::{Command, Pty};

    use super::Site;

    const UP: &str = "\x1b[A";
    const CTRL_C: &str = "\x03";
    const CTRL_D: &str = "\x04";
    /// The line editor turns bracketed paste on when it starts to read.
    const READING: &str = "\x1b[?2004h";

    struct Terminal {
        pty: Arc<Pty>,
        child: Child,
        chunks: mpsc::Receiver<Vec<u8>>,
        unread: String,
    }

    impl Terminal {
        fn open(home: &Site) -> Self {
            let (pty, pts) = pty_process::blocking::open().unwrap();
            pty.resize(pty_process::Size::new(50, 120)).unwrap();
            let command = Command::new(env!("CARGO_BIN_EXE_cfmini")).current_dir(home.path());
            let child = command
                .env_clear()
                .env("TERM", "xterm")
                .env("HOME", home.path())
                .spawn(pts)
                .unwrap();
            let (pty, (sender, chunks)) = (Arc::new(pty), mpsc::channel());
            let screen = pty.clone();
            thread::spawn(move || {
                let mut chunk = [0; 4096];
                while let Ok(length @ 1..) = (&*screen).read(&mut chunk) {
                    let _ = sender.send(chunk[..length].to_vec());
                }
            });
            let mut terminal = Self { pty, child, chunks, unread: String::new() };
            terminal.read_until(READING);
            terminal
        }

        fn press(&mut self, keys: &str) {
            (&*self.pty).write_all(keys.as_bytes()).unwrap();
        }

        #[track_caller]
        fn read_until(&mut self, mark: &str) -> String {
            loop {
                if let Some(at) = self.unread.find(mark) {
                    return self.unread.drain(..at + mark.len()).collect();
                }
                let chunk = self.chunks.recv_timeout(Duration::from_secs(60));
                let chunk = chunk.unwrap_or_else(|_| panic!("no {mark:?} in {:?}", self.unread));
                self.unread += &String::from_utf8_lossy(&chunk);
            }
        }

        /// Types an input, and gives what was printed in answer, with its colours.
        #[track_caller]
        fn enter_in_colour(&mut self, keys: &str) -> String {
            self.press(keys);
            self.read_until("\x1b[?2004l");
            self.read_until(READING)
        }

        #[track_caller]
        fn enter(&mut self, keys: &str) -> String {
            anstream::adapter::strip_str(&self.enter_in_colour(keys)).to_string().trim().into()
        }

        fn leave(mut self) {
            self.press(CTRL_D);
            assert!(self.child.wait().unwrap().success());
        }
    }

    impl Drop for Terminal {
        fn drop(&mut self) {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }

    #[test]
    fn a_block_is_edited_and_recalled_whole_also_in_the_next_session() {
        let home = Site::empty();
        let mut terminal = Terminal::open(&home);
        assert_eq!(terminal.enter("max(\r6 * 7,\r1)\r"), "42");
        terminal.leave();

        let mut terminal = Terminal::open(&home);
        assert_eq!(terminal.enter(&format!("{UP}\r")), "42");
    }

    #[test]
    fn a_tag_that_needs_a_body_waits_for_it() {
        let home = Site::empty();
        let mut terminal = Terminal::open(&home);
        assert_eq!(terminal.enter("savecontent variable='s'\r{ echo('abc'); } s.len()\r"), "3");
    }

    #[test]
    fn a_function_sees_files_that_were_edited_since_it_last_ran() {
        let home = Site::empty();
        let mut terminal = Terminal::open(&home);
        terminal.enter("function both() { include 'part.cfm'; return part + new Cart().size; }\r");
        for (size, sum) in [(1, "2"), (20, "40")] {
            home.write("part.cfm", format!("<cfset part = {size}>"));
            home.write("Cart.cfc", format!("component {{ this.size = {size}; }}"));
            // What the disk last said is trusted for a fifth of a second at most.
            thread::sleep(Duration::from_millis(250));
            assert_eq!(terminal.enter("both()\r"), sum);
        }
    }

    #[test]
    fn inputs_that_are_typed_ahead_all_run() {
        let home = Site::empty();
        let mut terminal = Terminal::open(&home);
        terminal.press("a = 6\rb = 7\rwriteOutput('is ' & a * b)\r");
        terminal.read_until("is 42");
    }

    #[test]
    fn tab_completes_variables_keys_functions_and_tags() {
        let home = Site::empty();
        let mut terminal = Terminal::open(&home);
        terminal.enter("inventory = { quantity: 12 }; application.visitors = 5\r");
        assert_eq!(terminal.enter("inven\t.quan\t + application.vis\t\r"), "17");
        assert_eq!(terminal.enter("repeatStr\t('ab', 2)\r"), "\"abab\"");
        assert_eq!(terminal.enter("inventory.keyExis\t('quantity')\r"), "true");
        assert_eq!(terminal.enter("<cfoutp\t>#1 + 1#</cfoutp\t>\r"), "2");
    }

    #[test]
    fn ctrl_c_ends_the_input_and_not_the_session() {
        let home = Site::empty();
        let mut terminal = Terminal::open(&home);
        terminal.enter("kept = 7\r");
        assert_eq!(terminal.enter(&format!("kept = [\r{CTRL_C}")), "");
        for endless in ["while (true) {}", "try { sleep(600000); } catch (any e) {}"] {
            terminal.press(&format!(
                "lock name='a' timeout=1 {{ echo('un' & 'derway'); cfflush(); {endless} }}\r"
            ));
            terminal.read_until("underway");
            terminal.press(CTRL_C);
            assert!(terminal.read_until(READING).contains("interrupted"));
        }
        terminal.enter("thread name='t' { lock name='a' timeout=5 { variables.kept++; } }\r");
        assert_eq!(terminal.enter("threadJoin('t'); kept\r"), "8");
        terminal.leave();
    }

    #[test]
    fn values_and_errors_are_in_colour_and_a_call_shows_its_parameters() {
        let home = Site::empty();
        let mut terminal = Terminal::open(&home);
        assert!(terminal.enter_in_colour("'a'\r").contains("\x1b[32m\"a\""));
        let error = terminal.enter_in_colour("absent\r");
        assert!(error.contains("\x1b[") && error.contains("doesn't exist"), "{error}");
        terminal.press("left(");
        terminal.read_until("string, count)");
        terminal.enter(CTRL_C);
        terminal.leave();
    }
}
