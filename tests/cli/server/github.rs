//! GitHub's routes for comments.

use serde_json::{Value, json};

use super::{Answer, BOT, PULL_REQUEST, REPOSITORY, State, refusal};

impl State {
    pub(super) fn github(&mut self, method: &str, path: &str, sent: &Value, url: &str) -> Answer {
        let (path, query) = path.split_once('?').unwrap_or((path, ""));
        if let Some(rest) = path.strip_prefix(&format!("/api/v3/repos/{REPOSITORY}/"))
            && let Some(server) = &self.renamed_at
        {
            let moved = format!("{server}/api/v3/repositories/99/{rest}?{query}");
            let status = if method == "GET" { 301 } else { 307 };
            return (status, json!({"message": "Moved"}), vec![("Location", moved)]);
        }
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
            ("GET", ..) if is_list => {
                let route = format!("/api/v3/repositories/99/issues/{PULL_REQUEST}/comments");
                self.page(&self.comments, query, url, &route)
            }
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
}
