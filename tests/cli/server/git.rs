//! A private repository over HTTP, by way of `git http-backend`.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use tiny_http::{Header, Request, Response};

use super::REPOSITORY;

pub fn serve(repository: &Path, mut request: Request) {
    let header = |name| {
        let found = request.headers().iter().find(|header| header.field.equiv(name));
        found.map(|header| header.value.to_string()).unwrap_or_default()
    };
    // `x-access-token:` and the token.
    if header("Authorization") != "Basic eC1hY2Nlc3MtdG9rZW46Z2hzX2xvb3BiYWNrT25seQ==" {
        return drop(request.respond(Response::empty(401)));
    }
    let (path, query) = request.url().split_once('?').unwrap_or((request.url(), ""));
    let mut backend = Command::new("git");
    backend.arg("http-backend").env_clear().stdin(Stdio::piped()).stdout(Stdio::piped());
    backend.env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_PROJECT_ROOT", repository);
    backend.envs([
        ("GIT_HTTP_EXPORT_ALL", "1"),
        ("PATH_INFO", &path.replacen(REPOSITORY, ".git", 1)),
        ("QUERY_STRING", query),
        ("REQUEST_METHOD", request.method().as_str()),
        ("CONTENT_TYPE", &header("Content-Type")),
        ("HTTP_CONTENT_ENCODING", &header("Content-Encoding")),
        ("GIT_PROTOCOL", &header("Git-Protocol")),
    ]);
    let (mut child, mut sent) = (backend.spawn().unwrap(), Vec::new());
    request.as_reader().read_to_end(&mut sent).unwrap();
    child.stdin.take().unwrap().write_all(&sent).unwrap();
    let answer = child.wait_with_output().unwrap().stdout;

    let end = answer.windows(4).position(|four| four == b"\r\n\r\n").unwrap();
    let mut response = Response::from_data(&answer[end + 4..]);
    for line in String::from_utf8_lossy(&answer[..end]).lines() {
        response.add_header(line.parse::<Header>().unwrap());
    }
    let _ = request.respond(response);
}
