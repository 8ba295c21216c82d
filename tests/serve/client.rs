//! A running server, and a client that sends exactly the bytes it is given.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::support::{self, Site};

/// Far longer than anything here takes, even on a loaded machine.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Served {
    pub site: Site,
    pub address: String,
    child: Child,
    log: Option<JoinHandle<String>>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Served {
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::start(Site::new(files), ".".as_ref(), &[])
    }

    pub fn start(site: Site, root: &Path, options: &[&str]) -> Self {
        let mut command = support::command(site.path(), ["serve", "--port", "0"]);
        Self::spawn(command.arg(root).args(options), site)
    }

    #[cfg(target_os = "linux")]
    pub fn under_ulimit(options: &str, files: &[(&str, &str)]) -> Self {
        let site = Site::new(files);
        let command = support::command(site.path(), ["serve", "--port", "0"]);
        Self::spawn(&mut support::under_ulimit(options, &command), site)
    }

    fn spawn(command: &mut Command, site: Site) -> Self {
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut stderr = BufReader::new(child.stderr.take().unwrap());
        let mut greeting = String::new();
        stderr.read_line(&mut greeting).unwrap();
        let (_, port) = greeting.trim_end_matches(['/', '\n']).rsplit_once(':').expect(&greeting);
        let log = std::thread::spawn(|| std::io::read_to_string(stderr).unwrap());
        Self { site, address: format!("127.0.0.1:{port}"), child, log: Some(log) }
    }

    pub fn connect(&self) -> TcpStream {
        let socket = TcpStream::connect(&self.address).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        socket
    }

    /// Sends bytes, and reads until the server closes the connection.
    pub fn raw(&self, request: impl AsRef<[u8]>) -> Reply {
        let mut socket = self.connect();
        socket.write_all(request.as_ref()).unwrap();
        Reply::read(socket)
    }

    /// Each of `headers` is a whole line.
    pub fn send(&self, method: &str, target: &str, headers: &[&str], body: &str) -> Reply {
        let headers: String = headers.iter().map(|line| format!("{line}\r\n")).collect();
        let rest = format!("Connection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        self.raw(format!("{method} {target} HTTP/1.1\r\nHost: localhost\r\n{headers}{rest}"))
    }

    pub fn get(&self, target: &str) -> Reply {
        self.send("GET", target, &[], "")
    }

    pub fn get_as(&self, cookie: &str, target: &str) -> Reply {
        self.send("GET", target, &[&format!("Cookie: {cookie}")], "")
    }

    /// The body of a page that must succeed.
    #[track_caller]
    pub fn text(&self, target: &str) -> String {
        self.get(target).ok()
    }

    /// Asks until the page says `expected`.
    #[track_caller]
    pub fn eventually(&self, target: &str, expected: &str) {
        let began = Instant::now();
        while self.get(target).body != expected && began.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(20));
        }
        assert_eq!(self.get(target).body, expected);
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let script = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }

    /// The exit status, and what was written to stderr after the greeting.
    pub fn wait(mut self) -> (Option<i32>, String) {
        (self.child.wait().unwrap().code(), self.log.take().unwrap().join().unwrap())
    }

    pub fn log(mut self) -> String {
        self.child.kill().unwrap();
        self.wait().1
    }

    #[cfg(target_os = "linux")]
    pub fn resident_kilobytes(&self) -> usize {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
        line.trim().trim_end_matches(" kB").parse().unwrap()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Reply {
    pub fn read(mut socket: impl Read) -> Self {
        let mut bytes = vec![];
        socket.read_to_end(&mut bytes).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        let (head, body) = text.split_once("\r\n\r\n").expect("a response has a head");
        Self { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 200, "{self:#?}");
        self.body
    }

    pub fn headers(&self, name: &str) -> Vec<&str> {
        let lines = self.head.lines().filter_map(|line| line.split_once(": "));
        lines.filter(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value).collect()
    }

    /// The first cookie that it sets, as a browser would send it back.
    #[track_caller]
    pub fn cookie(&self) -> String {
        self.headers("set-cookie").first().expect("a cookie").split(';').next().unwrap().into()
    }
}

/// Runs `job` on `count` threads at once.
pub fn together<T: Send>(count: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        let job = &job;
        let threads: Vec<_> = (0..count).map(|index| scope.spawn(move || job(index))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}
