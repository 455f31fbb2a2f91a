//! GitHub's and GitLab's comment APIs, release downloads and git's own protocol, on loopback.

mod git;
mod github;
mod gitlab;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};
use tiny_http::{Header, Request, Response};

pub const TOKEN: &str = "ghs_loopbackOnly";
pub const BOT: &str = "github-actions[bot]";
pub const REPOSITORY: &str = "shed/tools";
pub const PULL_REQUEST: u64 = 7;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Service {
    #[default]
    GitHub,
    GitLab,
}

impl Service {
    pub const BOTH: [Self; 2] = [Self::GitHub, Self::GitLab];

    /// The command that comments on the one change request that the server has.
    pub fn comment(self) -> &'static str {
        match self {
            Self::GitHub => "comment --repo shed/tools --pr 7",
            Self::GitLab => "comment --repo shed/tools --mr 7",
        }
    }

    pub fn token_variable(self) -> &'static str {
        if self == Self::GitHub { "GITHUB_TOKEN" } else { "GITLAB_TOKEN" }
    }

    pub fn update_method(self) -> &'static str {
        if self == Self::GitHub { "PATCH" } else { "PUT" }
    }
}

pub struct Server {
    pub service: Service,
    pub url: String,
    http: Arc<tiny_http::Server>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub struct State {
    service: Service,
    /// In GitHub's shape, whatever the service.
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
    /// The repository was renamed, and its old routes lead to this server.
    pub renamed_at: Option<String>,
    /// What git can fetch from `/shed/tools`, with the token.
    pub repository: Option<PathBuf>,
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
        Self::of(Service::GitHub)
    }

    pub fn of(service: Service) -> Self {
        let state = Arc::new(Mutex::new(State { service, ..State::default() }));
        let http = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
        let server = Self { url: format!("http://{}", http.server_addr()), http, state, service };
        let (http, state, url) = (server.http.clone(), server.state.clone(), server.url.clone());
        std::thread::spawn(move || {
            http.incoming_requests().for_each(|request| state.lock().unwrap().serve(request, &url))
        });
        server
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Gives a command this server's addresses and its token.
    pub fn direct<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        self.direct_by(&self.url, command).env("no_proxy", "*")
    }

    /// As `direct`, for a server that is reached at `url`. GitHub is laid out as Enterprise Server.
    pub fn direct_by<'a>(&self, url: &str, command: &'a mut Command) -> &'a mut Command {
        match self.service {
            Service::GitHub => command
                .env("GITHUB_SERVER_URL", url)
                .env("GITHUB_API_URL", format!("{url}/api/v3"))
                .env("GITHUB_GRAPHQL_URL", format!("{url}/api/graphql"))
                .env("GITHUB_REPOSITORY", REPOSITORY),
            Service::GitLab => {
                command.env("CI_SERVER_URL", url).env("CI_API_V4_URL", format!("{url}/api/v4"))
            }
        }
        .env(self.service.token_variable(), TOKEN)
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
        let requests = (state.requests.iter())
            .filter(|request| request.contains("/comments") || request.contains("/notes"));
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
            if let Some(repository) = self.repository.as_ref() {
                return git::serve(repository, request);
            }
            let file = self.files.get(&path).cloned();
            let status = if file.is_some() { 200 } else { 404 };
            let _ = request
                .respond(Response::from_data(file.unwrap_or_default()).with_status_code(status));
            return;
        }
        let sent: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
        let header =
            |name| request.headers().iter().find(|h| h.field.equiv(name)).map(|h| h.value.as_str());
        let (token_header, token) = match self.service {
            Service::GitHub => ("Authorization", format!("Bearer {TOKEN}")),
            Service::GitLab => ("PRIVATE-TOKEN", TOKEN.into()),
        };
        let fault = self.faults.iter_mut().find(|fault| fault.method == method && fault.times > 0);
        let (status, body, headers) = if let Some(fault) = fault {
            fault.times -= 1;
            let answer = (fault.status, json!({"message": fault.message}), fault.headers.clone());
            if fault.takes_effect {
                self.route(&method, &path, &sent, url);
            }
            answer
        } else if header(token_header) != Some(&token) {
            refusal(401, "Bad credentials")
        } else if header("User-Agent").is_none()
            || (!sent.is_null() && header("Content-Type") != Some("application/json"))
            || (self.service == Service::GitHub
                && header("Accept") != Some("application/vnd.github+json"))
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
        match self.service {
            Service::GitHub => self.github(method, path, sent, url),
            Service::GitLab => self.gitlab(method, path, sent, url),
        }
    }

    fn page(&self, all: &[Value], query: &str, url: &str, route: &str) -> Answer {
        let number =
            |name: &str| query.split('&').find_map(|pair| pair.strip_prefix(name)?.parse().ok());
        let (size, page): (usize, usize) =
            (number("per_page=").unwrap_or(20).min(100), number("page=").unwrap_or(1));
        let listed: Vec<_> = all.iter().skip((page - 1) * size).take(size).collect();
        let rest = query.split('&').filter(|pair| !pair.starts_with("page="));
        let url = self.pages_at.as_deref().unwrap_or(url);
        let at = format!("{url}{route}?{}", rest.collect::<Vec<_>>().join("&"));
        let link = format!("<{at}&page=1>; rel=\"first\", <{at}&page={}>; rel=\"next\"", page + 1);
        let link = (page * size < all.len()).then_some(("Link", link));
        (200, json!(listed), link.into_iter().collect())
    }
}
