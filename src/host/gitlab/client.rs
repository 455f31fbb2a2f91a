//! GitLab's API for the notes of a merge request.

use std::time::Instant;

use http::{HeaderValue, Method, Response, header};
use reqwest::{Client, Url};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{API, GITLAB, api_url};
use crate::host::api::{Api, Transport, TransportError};
use crate::host::failure::{Failure, Result};
use crate::host::{ChangeRequest, Comment, Host};

#[derive(Deserialize)]
struct Note {
    id: u64,
    body: Option<String>,
    author: Option<User>,
    /// GitLab wrote it, in the name of whoever caused it.
    #[serde(default)]
    system: bool,
}

#[derive(Deserialize)]
struct User {
    id: u64,
}

struct GitLab {
    api: Api<PrivateToken>,
    user: String,
    notes: String,
    /// The merge request's page.
    page: Option<String>,
}

pub fn connect(request: &ChangeRequest, deadline: Instant) -> Result<Box<dyn Host>> {
    let (url, project) = (api_url(), request.project.replace('/', "%2F"));
    let route = format!("merge_requests/{}", request.number);
    Ok(Box::new(GitLab {
        api: Api::connect(API, &url, deadline)?,
        user: format!("{url}/user"),
        notes: format!("{url}/projects/{project}/{route}/notes"),
        page: request.web_url.as_ref().map(|web| format!("{web}/{route}")),
    }))
}

impl GitLab {
    fn comment(&self, Note { id, body, author, .. }: Note) -> Comment {
        Comment {
            id,
            body: body.unwrap_or_default(),
            author: author.map(|author| author.id.to_string()),
            url: self.page.as_ref().map(|page| format!("{page}#note_{id}")),
        }
    }

    fn write(&self, method: Method, url: &str, body: &str) -> Result<Comment> {
        Ok(self.comment(self.api.write(method, url, &json!({ "body": body }))?))
    }
}

impl Host for GitLab {
    fn comments(&self) -> Result<Vec<Comment>> {
        let url = format!("{}?sort=asc&order_by=created_at&per_page=100", self.notes);
        let notes = self.api.list::<Note>(&url)?.into_iter().filter(|note| !note.system);
        Ok(notes.map(|note| self.comment(note)).collect())
    }

    fn own_author(&self) -> Result<String> {
        Ok(self.api.get::<User>(&self.user)?.id.to_string())
    }

    fn create(&self, body: &str) -> Result<Comment> {
        self.write(Method::POST, &self.notes, body)
    }

    fn update(&self, comment: u64, body: &str) -> Result<Comment> {
        match self.write(Method::PUT, &format!("{}/{comment}", self.notes), body) {
            Err(Failure::Forbidden(_)) => Err(Failure::NotEditable),
            updated => updated,
        }
    }

    fn delete(&self, comment: u64) -> Result<()> {
        self.api.delete(&format!("{}/{comment}", self.notes))
    }
}

struct PrivateToken {
    client: Client,
    token: HeaderValue,
}

impl Transport for PrivateToken {
    const TOKEN_VARIABLE: &str = GITLAB.token_variable;

    fn new(client: Client, _: &Url, token: &str) -> Result<Self, TransportError> {
        let mut token = HeaderValue::from_str(token)?;
        token.set_sensitive(true);
        Ok(Self { client, token })
    }

    async fn exchange(
        &self,
        method: Method,
        url: &Url,
        body: Option<&Value>,
    ) -> Result<Response<String>, TransportError> {
        let mut request = (self.client.request(method, url.clone()))
            .header("PRIVATE-TOKEN", &self.token)
            .header(header::USER_AGENT, concat!("reqgate/", env!("CARGO_PKG_VERSION")));
        if let Some(body) = body {
            request =
                request.header(header::CONTENT_TYPE, "application/json").body(body.to_string());
        }
        let answer = request.send().await?;
        let mut response = Response::new(());
        (*response.status_mut(), *response.headers_mut()) =
            (answer.status(), answer.headers().clone());
        let text = answer.text().await?;
        Ok(response.map(|()| text))
    }
}
