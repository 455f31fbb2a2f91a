//! GitHub's comment API and release downloads, on loopback.

use std::collections::BTreeMap;
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};
use tiny_http::{Header, Request, Response};

pub const TOKEN: &str = "ghs_loopbackOnly";
pub const BOT: &str = "github-actions[bot]";
pub const REPOSITORY: &str = "shed/tools";
pub const PULL_REQUEST: u64 = 7;

pub struct Server {
    pub url: String,
    http: Arc<tiny_http::Server>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub struct State {
    pub comments: Vec<Value>,
    /// Each request's method and path.
    pub requests: Vec<String>,
    pub faults: Vec<Fault>,
    /// The token is this person's, and not an app's.
    pub person: Option<&'static str>,
    /// The token is this app's, and not the workflow's.
    pub app: Option<&'static str>,
    /// What anyone can download, by path.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The `Authorization` headers sent to anything but the API.
    pub credentials: Vec<String>,
    /// Where `Link` headers lead, if not back here.
    pub pages_at: Option<String>,
    made: u64,
}

/// An answer in place of the usual one.
pub struct Fault {
    pub method: &'static str,
    pub status: u16,
    pub message: &'static str,
    pub headers: Vec<(&'static str, String)>,
    pub times: usize,
    /// The request is carried out all the same.
    pub takes_effect: bool,
}

impl Fault {
    pub fn always(method: &'static str, status: u16, message: &'static str) -> Self {
        Self {
            method,
            status,
            message,
            headers: Vec::new(),
            times: usize::MAX,
            takes_effect: false,
        }
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.into()));
        self
    }
}

type Answer = (u16, Value, Vec<(&'static str, String)>);

fn refusal(status: u16, message: &str) -> Answer {
    (status, json!({"message": message}), Vec::new())
}

impl Server {
    pub fn start() -> Self {
        let http = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
        let server =
            Self { url: format!("http://{}", http.server_addr()), http, state: Arc::default() };
        let (http, state, url) = (server.http.clone(), server.state.clone(), server.url.clone());
        std::thread::spawn(move || {
            http.incoming_requests().for_each(|request| state.lock().unwrap().serve(request, &url))
        });
        server
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Gives a command this server's addresses, laid out as on GitHub Enterprise Server.
    pub fn direct<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command
            .env("GITHUB_SERVER_URL", &self.url)
            .env("GITHUB_API_URL", format!("{}/api/v3", self.url))
            .env("GITHUB_GRAPHQL_URL", format!("{}/api/graphql", self.url))
            .envs([("GITHUB_TOKEN", TOKEN), ("GITHUB_REPOSITORY", REPOSITORY), ("no_proxy", "*")])
    }

    pub fn bodies(&self) -> Vec<String> {
        let state = self.state();
        state.comments.iter().map(|comment| comment["body"].as_str().unwrap_or("").into()).collect()
    }

    #[track_caller]
    pub fn only_comment(&self) -> String {
        let [body] = <[String; 1]>::try_from(self.bodies()).unwrap();
        body
    }

    /// The methods of the requests that asked to change a comment.
    pub fn writes(&self) -> Vec<String> {
        let state = self.state();
        let requests = state.requests.iter().filter(|request| request.contains("/comments"));
        let methods = requests.map(|request| request.split(' ').next().unwrap().to_owned());
        methods.filter(|method| method != "GET").collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.http.unblock();
    }
}

impl State {
    /// An author of `None` is a deleted account.
    pub fn add(&mut self, author: Option<&str>, body: &str) -> Value {
        self.made += 1;
        let id = 5_000_000_000 + self.made;
        let user = author.map(|login| json!({"login": login}));
        let url = format!("https://git.example/{REPOSITORY}/pull/{PULL_REQUEST}#issuecomment-{id}");
        self.comments.push(json!({"id": id, "user": user, "body": body, "html_url": url}));
        self.comments.last().unwrap().clone()
    }

    fn serve(&mut self, mut request: Request, url: &str) {
        let (method, path) = (request.method().to_string(), request.url().to_owned());
        self.requests.push(format!("{method} {path}"));
        if !path.starts_with("/api/") {
            let sent = request.headers().iter().filter(|h| h.field.equiv("Authorization"));
            self.credentials.extend(sent.map(|header| header.value.to_string()));
            let file = self.files.get(&path).cloned();
            let status = if file.is_some() { 200 } else { 404 };
            let _ = request
                .respond(Response::from_data(file.unwrap_or_default()).with_status_code(status));
            return;
        }
        let sent: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
        let header =
            |name| request.headers().iter().find(|h| h.field.equiv(name)).map(|h| h.value.as_str());
        let fault = self.faults.iter_mut().find(|fault| fault.method == method && fault.times > 0);
        let (status, body, headers) = if let Some(fault) = fault {
            fault.times -= 1;
            let answer = (fault.status, json!({"message": fault.message}), fault.headers.clone());
            if fault.takes_effect {
                self.route(&method, &path, &sent, url);
            }
            answer
        } else if header("Authorization") != Some(&format!("Bearer {TOKEN}")) {
            refusal(401, "Bad credentials")
        } else if header("User-Agent").is_none()
            || header("Accept") != Some("application/vnd.github+json")
        {
            refusal(400, "A required header is missing")
        } else {
            self.route(&method, &path, &sent, url)
        };
        let mut response = Response::from_string(body.to_string()).with_status_code(status);
        for (name, value) in headers {
            response.add_header(Header::from_bytes(name, value).unwrap());
        }
        let _ = request.respond(response);
    }

    fn route(&mut self, method: &str, path: &str, sent: &Value, url: &str) -> Answer {
        let (path, query) = path.split_once('?').unwrap_or((path, ""));
        let path = path.replace("/repositories/99/", &format!("/repos/{REPOSITORY}/"));
        let issues = format!("/api/v3/repos/{REPOSITORY}/issues");
        let is_list = path == format!("{issues}/{PULL_REQUEST}/comments");
        let index =
            self.comments.iter().position(|c| path == format!("{issues}/comments/{}", c["id"]));
        let (app, body) = (self.app.unwrap_or(BOT), sent["body"].as_str().unwrap_or(""));
        let plain = |status, value| (status, value, Vec::new());
        match (method, path.as_str(), index) {
            _ if body.len() > 65_536 => refusal(422, "Validation Failed"),
            ("GET", "/api/v3/user", _) => match self.person {
                Some(login) => plain(200, json!({"login": login})),
                None => refusal(403, "Resource not accessible by integration"),
            },
            ("POST", "/api/graphql", _) => {
                plain(200, json!({"data": {"viewer": {"login": app.trim_end_matches("[bot]")}}}))
            }
            ("GET", ..) if is_list => self.page(query, url),
            ("POST", ..) if is_list => plain(201, self.add(self.person.or(Some(app)), body)),
            ("PATCH", _, Some(index)) => {
                self.comments[index]["body"] = body.into();
                plain(200, self.comments[index].clone())
            }
            ("DELETE", _, Some(index)) => {
                self.comments.remove(index);
                plain(204, Value::Null)
            }
            _ => refusal(404, "Not Found"),
        }
    }

    fn page(&self, query: &str, url: &str) -> Answer {
        let number =
            |name: &str| query.split('&').find_map(|pair| pair.strip_prefix(name)?.parse().ok());
        let (size, page): (usize, usize) =
            (number("per_page=").unwrap_or(30).min(100), number("page=").unwrap_or(1));
        let listed: Vec<_> = self.comments.iter().skip((page - 1) * size).take(size).collect();
        let url = self.pages_at.as_deref().unwrap_or(url);
        let at =
            format!("{url}/api/v3/repositories/99/issues/{PULL_REQUEST}/comments?per_page={size}");
        let link = format!("<{at}&page=1>; rel=\"first\", <{at}&page={}>; rel=\"next\"", page + 1);
        let link = (page * size < self.comments.len()).then_some(("Link", link));
        (200, json!(listed), link.into_iter().collect())
    }
}
