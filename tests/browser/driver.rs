//! A browser, driven by plain WebDriver calls to `chromedriver`, which is found on the `PATH`.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::Agent;

pub const DESKTOP: u32 = 1120;
pub const PHONE: u32 = 375;

/// Far longer than anything here takes, even on a loaded machine.
const PATIENCE: Duration = Duration::from_secs(120);

/// The browser calls nothing but loopback.
const FLAGS: [&str; 10] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/// What the tests' scripts can use.
const PRELUDE: &str = "
    const all = (selector) => [...document.querySelectorAll(selector)];
    const one = (selector) => document.querySelector(selector);
    const box = (element) => element.getBoundingClientRect();";

pub struct Browser {
    driver: Child,
    agent: Agent,
    /// The address of the session, once there is one.
    url: String,
    profile: TempDir,
}

impl Browser {
    pub fn start() -> Self {
        let mut command = Command::new("chromedriver");
        let spawned = command.arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut driver = spawned.expect("chromedriver should be on the PATH");
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port = lines.find_map(|line| {
            Some(line.split_once("successfully on port ")?.1.trim_end_matches('.').to_owned())
        });
        std::thread::spawn(|| lines.for_each(drop));
        let config = Agent::config_builder().proxy(None).http_status_as_error(false);
        let mut browser = Self {
            driver,
            agent: config.timeout_global(Some(PATIENCE)).build().into(),
            url: format!("http://127.0.0.1:{}/session", port.expect("chromedriver should start")),
            profile: TempDir::new().unwrap(),
        };
        let mut flags = FLAGS.map(String::from).to_vec();
        flags.push(format!("--user-data-dir={}", browser.profile.path().display()));
        // Chromium's sandbox does not start as root.
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::uid(&browser.profile.path().metadata().unwrap()) == 0 {
            flags.push("--no-sandbox".into());
        }
        let wishes = json!({ "alwaysMatch": { "goog:chromeOptions": { "args": flags } } });
        let session = browser.call("", json!({ "capabilities": wishes }));
        browser.url += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser.resize(DESKTOP);
        browser
    }

    #[track_caller]
    fn call(&self, path: &str, arguments: Value) -> Value {
        let request = self.agent.post(format!("{}{path}", self.url));
        let mut response = request.send(arguments.to_string()).unwrap();
        let mut answer: Value = serde_json::from_reader(response.body_mut().as_reader()).unwrap();
        assert!(response.status().is_success(), "{arguments}\ngave {}", answer["value"]["message"]);
        answer["value"].take()
    }

    fn devtools(&self, command: &str, parameters: Value) -> Value {
        self.call("/goog/cdp/execute", json!({ "cmd": command, "params": parameters }))
    }

    pub fn open(&self, url: &str) {
        self.call("/url", json!({ "url": url }));
    }

    fn resize(&self, width: u32) {
        let screen = json!({ "width": width, "height": 700, "deviceScaleFactor": 1, "mobile": width == PHONE });
        self.devtools("Emulation.setDeviceMetricsOverride", screen);
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        let found = self.call("/element", json!({ "using": "css selector", "value": selector }));
        let id = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.call(&format!("/element/{id}/click"), json!({}));
    }

    /// The value of a JavaScript expression.
    #[track_caller]
    pub fn value(&self, expression: &str) -> Value {
        let script = format!("{PRELUDE} return {expression};");
        self.call("/execute/sync", json!({ "script": script, "args": [] }))
    }

    #[track_caller]
    pub fn check(&self, condition: &str) {
        assert_eq!(self.value(condition), true, "{condition}");
    }

    #[track_caller]
    pub fn wait_until(&self, condition: &str) {
        let began = Instant::now();
        while self.value(condition) != true && began.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(50));
        }
        self.check(condition);
    }

    /// What a reader sees of each element that matches, with its white space made single spaces.
    #[track_caller]
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let shown = format!("all({selector:?}).filter((it) => it.checkVisibility())");
        let texts = format!(r"{shown}.map((it) => it.innerText.replace(/\s+/g, ' ').trim())");
        serde_json::from_value(self.value(&texts)).unwrap()
    }

    #[track_caller]
    pub fn shows(&self, selector: &str, phrases: &[&str]) {
        let text = self.texts(selector).join("\n");
        for phrase in phrases {
            assert!(text.contains(phrase), "no {phrase:?} in {selector}:\n{text}");
        }
    }

    /// Runs `checks` at each width, at which the page must also fit. If `CFMINI_TEST_SHOTS` names a
    /// folder, a screenshot is left there.
    #[track_caller]
    pub fn at_each_width(&self, name: &str, checks: impl Fn()) {
        for (width, device) in [(PHONE, "phone"), (DESKTOP, "desktop")] {
            self.resize(width);
            if let Some(folder) = env::var_os("CFMINI_TEST_SHOTS") {
                self.photograph(width, &Path::new(&folder).join(format!("{name}-{device}.png")));
            }
            self.check(&format!("document.documentElement.scrollWidth <= {width}"));
            checks();
        }
    }

    fn photograph(&self, width: u32, file: &Path) {
        let height = self.value("document.documentElement.scrollHeight");
        let clip = json!({ "x": 0, "y": 0, "width": width, "height": height, "scale": 1 });
        let options = json!({ "clip": clip, "captureBeyondViewport": true });
        let shot = self.devtools("Page.captureScreenshot", options);
        fs::write(file, BASE64_STANDARD.decode(shot["data"].as_str().unwrap()).unwrap()).unwrap();
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Ending the session closes Chromium, which would outlive its driver.
        let _ = self.agent.delete(&self.url).call();
        let _ = self.driver.kill().and_then(|()| self.driver.wait());
    }
}
