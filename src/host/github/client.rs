//! The few requests that reqgate makes. None is repeated here.

use std::net::IpAddr;
use std::time::Duration;

use octocrab::Octocrab;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Repository, variable};
use crate::error::causes;
use crate::host::failure::{Failure, Limits};
use crate::text::prose::shorten;

/// GitHub itself gives a request up after ten seconds.
const REQUEST_TIME: Duration = Duration::from_secs(12);
const MOST_PAGES: usize = 200;
const ACTIONS_BOT: &str = "github-actions[bot]";

type Result<T> = std::result::Result<T, Failure>;

/// Only what is needed, since octocrab's own model fails a whole page for one deleted account.
#[derive(Deserialize)]
pub struct Comment {
    pub id: u64,
    pub body: Option<String>,
    pub html_url: Option<String>,
    pub user: Option<User>,
}

#[derive(Deserialize)]
pub struct User {
    pub login: Option<String>,
}

enum Request<'a> {
    Get,
    Post(&'a Value),
    Patch(&'a Value),
    Delete,
}

struct Reply {
    body: String,
    next: Option<String>,
}

pub struct Client {
    api: String,
    graphql: String,
    token: String,
    octocrab: Octocrab,
    /// The route of the repository's issues.
    issues: String,
}

impl Client {
    /// Must be called inside the runtime.
    pub fn from_environment(repository: &Repository) -> Result<Self> {
        let refuse = |cause: &str| Failure::Other(cause.into());
        let token = variable("GITHUB_TOKEN").ok_or_else(|| refuse("GITHUB_TOKEN is not set"))?;
        // octocrab panics on a token that cannot be a header.
        if !token.chars().all(|c| c.is_ascii_graphic()) {
            return Err(refuse("GITHUB_TOKEN holds characters that no token has"));
        }
        let api = variable("GITHUB_API_URL").unwrap_or("https://api.github.com".into());
        let api = api.trim_end_matches('/').to_owned();
        let graphql = variable("GITHUB_GRAPHQL_URL")
            .unwrap_or_else(|| format!("{}/graphql", api.trim_end_matches("/v3")));
        let issues = format!("{api}/repos/{repository}/issues");
        Ok(Self { octocrab: connect(&api, &token)?, api, graphql, token, issues })
    }

    pub async fn comments(&self, pull_request: u64) -> Result<Vec<Comment>> {
        let mut url = format!("{}/{pull_request}/comments?per_page=100", self.issues);
        let mut comments = Vec::new();
        for _ in 0..MOST_PAGES {
            let reply = self.send(&self.octocrab, &url, Request::Get).await?;
            comments.extend(reply.json::<Vec<Comment>>()?);
            match reply.next {
                None => return Ok(comments),
                Some(next) if origin(&next) == origin(&self.api) => url = next,
                Some(_) => {
                    return Err(Failure::Other("the next page is not on GITHUB_API_URL".into()));
                }
            }
        }
        Err(Failure::Other(format!("the comments go on past {MOST_PAGES} pages")))
    }

    pub async fn create(&self, pull_request: u64, body: &str) -> Result<Comment> {
        let url = format!("{}/{pull_request}/comments", self.issues);
        self.send(&self.octocrab, &url, Request::Post(&json!({ "body": body }))).await?.json()
    }

    pub async fn update(&self, comment: u64, body: &str) -> Result<Comment> {
        let url = format!("{}/comments/{comment}", self.issues);
        self.send(&self.octocrab, &url, Request::Patch(&json!({ "body": body }))).await?.json()
    }

    pub async fn delete(&self, comment: u64) -> Result<()> {
        let url = format!("{}/comments/{comment}", self.issues);
        match self.send(&self.octocrab, &url, Request::Delete).await {
            Ok(_) | Err(Failure::NotFound) => Ok(()),
            Err(failure) => Err(failure),
        }
    }

    /// Whom the token writes as. `/user` is closed to an app's token, which a workflow's is.
    pub async fn login(&self) -> Result<String> {
        match self.send(&self.octocrab, &format!("{}/user", self.api), Request::Get).await {
            Ok(reply) => Ok(reply.json::<User>()?.login.unwrap_or(ACTIONS_BOT.into())),
            Err(Failure::Forbidden(_) | Failure::NotFound) => self.app_login().await,
            Err(failure) => Err(failure),
        }
    }

    async fn app_login(&self) -> Result<String> {
        let query = json!({ "query": "{viewer{login}}" });
        let octocrab = connect(&self.graphql, &self.token)?;
        let answer = match self.send(&octocrab, &self.graphql, Request::Post(&query)).await {
            Ok(reply) => reply.json().unwrap_or(Value::Null),
            // A guess made during an outage could lead to a second comment.
            Err(failure @ (Failure::Outage(_) | Failure::RateLimited { .. })) => {
                return Err(failure);
            }
            Err(_) => Value::Null,
        };
        let login = answer["data"]["viewer"]["login"].as_str().unwrap_or(ACTIONS_BOT);
        Ok(format!("{}[bot]", login.trim_end_matches("[bot]")))
    }

    async fn send(&self, octocrab: &Octocrab, url: &str, request: Request<'_>) -> Result<Reply> {
        let lost = |error: octocrab::Error| Failure::Outage(self.quote(&root_cause(&error)));
        let exchange = async {
            let response = match request {
                Request::Get => octocrab._get(url).await,
                Request::Post(body) => octocrab._post(url, Some(body)).await,
                Request::Patch(body) => octocrab._patch(url, Some(body)).await,
                Request::Delete => octocrab._delete(url, None::<&()>).await,
            };
            let response = response.map_err(lost)?;
            let header = |name: &str| response.headers().get(name)?.to_str().ok();
            let number = |name: &str| header(name)?.trim().parse().ok();
            let limits = Limits {
                retry_after: number("retry-after"),
                remaining: number("x-ratelimit-remaining"),
                reset: number("x-ratelimit-reset"),
            };
            let (status, next) = (response.status(), header("link").and_then(next_page));
            let body = octocrab.body_to_string(response).await.map_err(lost)?;
            if status.is_success() {
                return Ok(Reply { body, next });
            }
            let error: Value = serde_json::from_str(&body).unwrap_or_default();
            let said = [&error["message"], &error["errors"][0]["message"]];
            let said = crate::text::prose::join(said.into_iter().filter_map(Value::as_str), ": ");
            Err(Failure::of(status.as_u16(), &self.quote(&said), &limits))
        };
        tokio::time::timeout(REQUEST_TIME, exchange).await.unwrap_or_else(|_| {
            Err(Failure::Outage(format!("no answer in {} s", REQUEST_TIME.as_secs())))
        })
    }

    /// What a server said, which could repeat what it was sent.
    fn quote(&self, said: &str) -> String {
        shorten(&said.replace(&self.token, "***"), 200)
    }
}

impl Reply {
    fn json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(&self.body)
            .map_err(|_| Failure::Outage("its answer is not what the API describes".into()))
    }
}

fn connect(url: &str, token: &str) -> Result<Octocrab> {
    if !is_private(url) {
        return Err(Failure::Other(format!("{url} is not https, so the token is not sent to it")));
    }
    let unusable =
        |error: octocrab::Error| Failure::Other(format!("{url}: {}", root_cause(&error)));
    let mut builder = Octocrab::builder().personal_token(token);
    if let Ok(accept) = "accept".parse() {
        builder = builder.add_header(accept, "application/vnd.github+json".into());
    }
    // With no path in the base, octocrab leaves the paths of our absolute URLs alone.
    builder.base_uri(origin(url)).map_err(unusable)?.build().map_err(unusable)
}

/// octocrab's own text for an error is a backtrace.
fn root_cause(error: &octocrab::Error) -> String {
    let text = std::error::Error::source(error).map_or_else(|| error.to_string(), causes);
    text.lines().next().unwrap_or_default().into()
}

/// The scheme, host and port.
fn origin(url: &str) -> &str {
    url.match_indices('/').nth(2).map_or(url, |(slash, _)| &url[..slash])
}

/// Whether nobody on the way can read what is sent there.
fn is_private(url: &str) -> bool {
    let Some(authority) = origin(url).strip_prefix("http://") else {
        return url.starts_with("https://");
    };
    let host = match authority.rsplit_once(':') {
        Some((host, port)) if port.parse::<u16>().is_ok() => host,
        _ => authority,
    };
    host == "localhost"
        || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

fn next_page(link: &str) -> Option<String> {
    link.split('<').find_map(|part| {
        let (url, parameters) = part.split_once('>')?;
        parameters.contains("rel=\"next\"").then(|| url.into())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_is_for_loopback_only() {
        for url in ["https://git.example/api/v3", "http://127.0.0.1:80/x", "http://[::1]:80"] {
            assert!(is_private(url), "{url}");
        }
        for url in ["http://git.example", "http://localhost:1@git.example", "git.example"] {
            assert!(!is_private(url), "{url}");
        }
    }
}
