//! GitHub's API for the comments of a pull request.

use std::time::Instant;

use http::{Method, Request, Response, header};
use octocrab::Octocrab;
use reqwest::{Client, Url};
use serde::Deserialize;
use serde_json::{Value, json};

use super::GITHUB;
use crate::host::api::{Api, Transport, TransportError};
use crate::host::failure::{Failure, Result};
use crate::host::{ChangeRequest, Comment, Host, address};

const API: &str = "GITHUB_API_URL";
const GRAPHQL: &str = "GITHUB_GRAPHQL_URL";
const ACTIONS_BOT: &str = "github-actions[bot]";

/// Only what is needed, since octocrab's own model fails a whole page for one deleted account.
#[derive(Deserialize)]
struct IssueComment {
    id: u64,
    body: Option<String>,
    html_url: Option<String>,
    user: Option<User>,
}

#[derive(Deserialize)]
struct User {
    login: Option<String>,
}

struct GitHub {
    api: Api<Octocrab>,
    url: String,
    /// The route of the repository's issues.
    issues: String,
    number: u64,
}

pub fn connect(request: &ChangeRequest, deadline: Instant) -> Result<Box<dyn Host>> {
    let url = address(API).unwrap_or("https://api.github.com".into());
    let api = Api::connect(API, &url, deadline)?;
    let issues = format!("{url}/repos/{}/issues", request.project);
    Ok(Box::new(GitHub { api, url, issues, number: request.number }))
}

impl GitHub {
    fn app_login(&self) -> Result<String> {
        let url = address(GRAPHQL)
            .unwrap_or_else(|| format!("{}/graphql", self.url.trim_end_matches("/v3")));
        let api = Api::<Octocrab>::connect(GRAPHQL, &url, self.api.deadline)?;
        let answer = match api.write(Method::POST, &url, &json!({ "query": "{viewer{login}}" })) {
            Ok(answer) => answer,
            // A guess made during an outage could lead to a second comment.
            Err(failure @ (Failure::Outage(_) | Failure::RateLimited(_))) => return Err(failure),
            Err(_) => Value::Null,
        };
        let login = answer["data"]["viewer"]["login"].as_str().unwrap_or(ACTIONS_BOT);
        Ok(format!("{}[bot]", login.trim_end_matches("[bot]")))
    }

    fn write(&self, method: Method, url: &str, body: &str) -> Result<Comment> {
        self.api.write::<IssueComment>(method, url, &json!({ "body": body })).map(Comment::from)
    }
}

impl Host for GitHub {
    fn comments(&self) -> Result<Vec<Comment>> {
        let url = format!("{}/{}/comments?per_page=100", self.issues, self.number);
        Ok(self.api.list::<IssueComment>(&url)?.into_iter().map(Comment::from).collect())
    }

    /// `/user` is closed to an app's token, which a workflow's is.
    fn own_author(&self) -> Result<String> {
        match self.api.get::<User>(&format!("{}/user", self.url)) {
            Err(Failure::Forbidden(_) | Failure::NotFound) => self.app_login(),
            user => Ok(user?.login.unwrap_or(ACTIONS_BOT.into())),
        }
    }

    fn create(&self, body: &str) -> Result<Comment> {
        self.write(Method::POST, &format!("{}/{}/comments", self.issues, self.number), body)
    }

    fn update(&self, comment: u64, body: &str) -> Result<Comment> {
        self.write(Method::PATCH, &format!("{}/comments/{comment}", self.issues), body)
    }

    fn delete(&self, comment: u64) -> Result<()> {
        self.api.delete(&format!("{}/comments/{comment}", self.issues))
    }
}

impl From<IssueComment> for Comment {
    fn from(IssueComment { id, body, html_url, user }: IssueComment) -> Self {
        let author = user.and_then(|user| user.login);
        Self { id, body: body.unwrap_or_default(), author, url: html_url }
    }
}

impl Transport for Octocrab {
    const TOKEN_VARIABLE: &str = GITHUB.token_variable;

    fn new(client: Client, server: &Url, token: &str) -> Result<Self, TransportError> {
        let builder = Self::builder()
            .personal_token(token)
            .add_header(header::ACCEPT, "application/vnd.github+json".into());
        // With no path in the base, octocrab leaves the paths of our absolute URLs alone.
        Ok(builder.base_uri(server.origin().ascii_serialization())?.build_with_reqwest(client)?)
    }

    async fn exchange(
        &self,
        method: Method,
        url: &Url,
        body: Option<&Value>,
    ) -> Result<Response<String>, TransportError> {
        let request = Request::builder().method(method).uri(url.as_str());
        let response = self.execute(self.build_request(request, body)?).await?;
        let (head, body) = response.into_parts();
        Ok(Response::from_parts(head, self.body_to_string(Response::new(body)).await?))
    }
}
