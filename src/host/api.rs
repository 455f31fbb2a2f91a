//! What the two JSON APIs share: where a token may go, time limits, redirects, pages and errors.

use std::error::Error;
use std::time::{Duration, Instant};

use http::{Method, Response, StatusCode};
use reqwest::{Client, Url};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::runtime::Runtime;

use super::failure::{Failure, Result};
use super::network::{self, Network};
use super::variable;
use crate::text::prose::{join, shorten};

/// GitHub itself gives a request up after ten seconds.
const REQUEST_TIME: Duration = Duration::from_secs(12);
/// These two only stop a server that goes round in a circle.
const MOST_PAGES: usize = 200;
const MOST_REDIRECTS: usize = 5;
const QUOTED_CHARS: usize = 200;

pub type TransportError = Box<dyn Error + Send + Sync>;

/// Sends one request with a service's own headers, and follows no redirect.
pub trait Transport: Sized {
    const TOKEN_VARIABLE: &str;

    fn new(client: Client, server: &Url, token: &str) -> Result<Self, TransportError>;

    async fn exchange(
        &self,
        method: Method,
        url: &Url,
        body: Option<&Value>,
    ) -> Result<Response<String>, TransportError>;
}

pub struct Api<T> {
    transport: T,
    network: Network,
    /// The variable that names `server`.
    setting: &'static str,
    server: Url,
    token: String,
    pub deadline: Instant,
    /// Taken only when dropped.
    runtime: Option<Runtime>,
}

impl<T: Transport> Api<T> {
    pub fn connect(setting: &'static str, url: &str, deadline: Instant) -> Result<Self> {
        let name = T::TOKEN_VARIABLE;
        let token = variable(name).ok_or(Failure::NoToken)?;
        // octocrab panics on a token that cannot be a header.
        if !token.chars().all(|c| c.is_ascii_graphic()) {
            return Err(Failure::Other(format!("{name} holds characters that no token has")));
        }
        let server = Url::parse(url).ok().filter(network::is_private).ok_or_else(|| {
            Failure::Other(format!("{setting} is not https, so the token is not sent to it"))
        })?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime
            .map_err(|error| Failure::Other(format!("cannot start the HTTP client: {error}")))?;
        let handle = runtime.handle().clone();
        let _inside = handle.enter();
        let network = Network::to(&server)?;
        let transport = T::new(network.client.clone(), &server, &token)
            .map_err(|error| network.failure(&*error))?;
        Ok(Self { transport, network, setting, server, token, deadline, runtime: Some(runtime) })
    }

    pub fn get<R: DeserializeOwned>(&self, url: &str) -> Result<R> {
        json(&self.send(Method::GET, url, None)?)
    }

    pub fn write<R: DeserializeOwned>(&self, method: Method, url: &str, body: &Value) -> Result<R> {
        json(&self.send(method, url, Some(body))?)
    }

    /// What is already gone counts as deleted.
    pub fn delete(&self, url: &str) -> Result<()> {
        match self.send(Method::DELETE, url, None) {
            Ok(_) | Err(Failure::NotFound) => Ok(()),
            Err(failure) => Err(failure),
        }
    }

    /// Every page. Only the `Link` header says which is the last: a short one need not be.
    pub fn list<R: DeserializeOwned>(&self, url: &str) -> Result<Vec<R>> {
        let (mut url, mut items) = (url.to_owned(), Vec::new());
        for _ in 0..MOST_PAGES {
            let page = self.send(Method::GET, &url, None)?;
            items.extend(json::<Vec<R>>(&page)?);
            match header(&page, "link").and_then(next_page) {
                Some(next) => url = self.locate(&self.server, next, "the next page")?.into(),
                None => return Ok(items),
            }
        }
        Err(Failure::Other(format!("the comments go on past {MOST_PAGES} pages")))
    }

    /// The token goes with every request, so none may leave the server that it is for.
    fn locate(&self, from: &Url, to: &str, what: &str) -> Result<Url> {
        let url = from.join(to).ok().filter(|url| url.origin() == self.server.origin());
        url.ok_or_else(|| Failure::Other(format!("{what} is not on {}", self.setting)))
    }

    fn send(&self, method: Method, url: &str, body: Option<&Value>) -> Result<Response<String>> {
        let mut url = self.locate(&self.server, url, "the request")?;
        for _ in 0..=MOST_REDIRECTS {
            let response = self.exchange(method.clone(), &url, body)?;
            // A renamed repository answers a read with 301, and a write with 307.
            let moved = match response.status() {
                status if status.is_success() => return Ok(response),
                StatusCode::FOUND | StatusCode::SEE_OTHER => method == Method::GET,
                status => status.is_redirection(),
            };
            let Some(next) = header(&response, "location").filter(|_| moved) else {
                let said = self.quote(&error_text(response.body()));
                return Err(Failure::of(response.status().as_u16(), &said, response.headers()));
            };
            url = self.locate(&url, next, "the address that the server redirects to")?;
        }
        Err(Failure::Other(format!("the server redirects more than {MOST_REDIRECTS} times")))
    }

    fn exchange(
        &self,
        method: Method,
        url: &Url,
        body: Option<&Value>,
    ) -> Result<Response<String>> {
        let time = REQUEST_TIME.min(self.deadline.saturating_duration_since(Instant::now()));
        let exchange =
            async { tokio::time::timeout(time, self.transport.exchange(method, url, body)).await };
        match self.runtime.as_ref().map(|runtime| runtime.block_on(exchange)) {
            Some(Ok(answer)) => answer.map_err(|error| self.network.failure(&*error)),
            _ => Err(Failure::Outage("it did not answer in time".into())),
        }
    }

    /// What a server said, which could repeat what it was sent.
    fn quote(&self, said: &str) -> String {
        shorten(&said.replace(&self.token, "***"), QUOTED_CHARS)
    }
}

impl<T> Drop for Api<T> {
    /// Dropping the runtime would wait for a name lookup that hangs.
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

fn json<R: DeserializeOwned>(response: &Response<String>) -> Result<R> {
    serde_json::from_str(response.body())
        .map_err(|_| Failure::Outage("its answer is not what the API describes".into()))
}

fn header<'a>(response: &'a Response<String>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn error_text(body: &str) -> String {
    let error: Value = serde_json::from_str(body).unwrap_or_default();
    let parts = [&error["message"], &error["errors"][0]["message"], &error["error"]];
    let parts = parts.into_iter().filter(|part| !part.is_null());
    // GitLab's message for an invalid note is an object.
    join(parts.map(|part| part.as_str().map_or_else(|| part.to_string(), String::from)), ": ")
}

fn next_page(link: &str) -> Option<&str> {
    link.split('<').find_map(|part| {
        let (url, parameters) = part.split_once('>')?;
        parameters.contains("rel=\"next\"").then_some(url)
    })
}
