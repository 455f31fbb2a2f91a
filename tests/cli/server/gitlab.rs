//! GitLab's routes for notes.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde_json::{Value, json};

use super::{Answer, BOT, PULL_REQUEST, State, refusal};

fn user(login: &str) -> Value {
    json!({"id": BuildHasherDefault::<DefaultHasher>::default().hash_one(login) >> 16})
}

fn note(comment: &Value) -> Value {
    let (author, system) = (comment["user"]["login"].as_str().map(user), comment["system"] == true);
    json!({"id": comment["id"], "body": comment["body"], "author": author, "system": system})
}

impl State {
    pub(super) fn gitlab(&mut self, method: &str, path: &str, sent: &Value, url: &str) -> Answer {
        let (path, query) = path.split_once('?').unwrap_or((path, ""));
        let path = path.replace("/shed%2Ftools/", "/99/");
        let notes = format!("/api/v4/projects/99/merge_requests/{PULL_REQUEST}/notes");
        let index = self.comments.iter().position(|c| path == format!("{notes}/{}", c["id"]));
        let own = self.person.or(self.app).unwrap_or(BOT);
        let body = sent["body"].as_str().unwrap_or("").replace('\r', "");
        let plain = |status, value| (status, value, Vec::new());
        match (method, index) {
            _ if body.lines().any(|line| line.starts_with('/')) => refusal(400, "A quick action"),
            ("GET", _) if path == "/api/v4/user" => plain(200, user(own)),
            ("GET", _) if path == notes => {
                let mut all: Vec<_> = self.comments.iter().map(note).collect();
                if !query.contains("sort=asc") {
                    all.reverse();
                }
                self.page(&all, query, url, &notes)
            }
            ("POST", _) if path == notes => plain(201, note(&self.add(Some(own), body.trim_end()))),
            ("PUT", Some(index)) if self.comments[index]["frozen"] == true => {
                refusal(403, "403 Forbidden")
            }
            ("PUT", Some(index)) => {
                self.comments[index]["body"] = body.trim_end().into();
                plain(200, note(&self.comments[index]))
            }
            ("DELETE", Some(index)) => {
                self.comments.remove(index);
                plain(204, Value::Null)
            }
            _ => refusal(404, "404 Not found"),
        }
    }
}
