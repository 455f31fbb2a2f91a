//! Reaching both services over TLS, behind a private authority, and through a proxy.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::pki_types::PrivatePkcs8KeyDer;

use crate::harness::{BINARY, Output, Project};
use crate::server::{Server, Service, TOKEN};

/// A server with TLS in front of it, whose certificate is from an authority of its own.
struct Private {
    server: Server,
    address: SocketAddr,
    project: Project,
    /// The path of the authority's certificate.
    authority: String,
}

impl Private {
    fn start(service: Service) -> Self {
        let mut authority = CertificateParams::default();
        authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        authority.distinguished_name.push(DnType::CommonName, "The shed's authority");
        let authority =
            CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
        let (key, names) = (KeyPair::generate().unwrap(), ["127.0.0.1".into(), "localhost".into()]);
        let own = CertificateParams::new(names).unwrap().signed_by(&key, &authority).unwrap();
        let key = PrivatePkcs8KeyDer::from(key.serialize_der()).into();
        #[allow(deprecated)] // It takes the one provider that is compiled in.
        let tls = rustls::ServerConfig::builder().with_no_client_auth();
        let tls = tls.with_single_cert(vec![own.der().clone()], key).unwrap();

        let (server, project) = (Server::of(service), Project::traced());
        let address = unwrap_tls(tls, server.url.trim_start_matches("http://").parse().unwrap());
        let folder = project.beside("trust");
        let authority = folder.write("ca.pem", authority.pem()).root.join("ca.pem");
        Self { server, address, project, authority: authority.display().to_string() }
    }

    fn post(&self, url: &str, settings: &[(&str, &str)]) -> Output {
        let mut command = self.project.command(BINARY);
        for (name, _) in
            std::env::vars().filter(|(name, _)| name.to_lowercase().ends_with("_proxy"))
        {
            command.env_remove(name);
        }
        self.server.direct_by(url, &mut command).envs(settings.iter().copied());
        Output::of(command.args(self.server.service.comment().split(' ')))
    }
}

fn unwrap_tls(tls: rustls::ServerConfig, inner: SocketAddr) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    listener.set_nonblocking(true).unwrap();
    let acceptor = tokio_rustls::TlsAcceptor::from(Arc::new(tls));
    let serve = async move {
        let listener = tokio::net::TcpListener::from_std(listener).unwrap();
        while let Ok((stream, _)) = listener.accept().await {
            let handshake = acceptor.accept(stream);
            tokio::spawn(async move {
                let mut outer = handshake.await?;
                let mut inner = tokio::net::TcpStream::connect(inner).await?;
                tokio::io::copy_bidirectional(&mut outer, &mut inner).await
            });
        }
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    std::thread::spawn(move || runtime.block_on(serve));
    address
}

/// A proxy that tunnels to `server` alone, and only for `user:hush`. It notes each request's line.
fn proxy(server: SocketAddr) -> (SocketAddr, Arc<Mutex<Vec<String>>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, seen) = (listener.local_addr().unwrap(), Arc::new(Mutex::new(Vec::new())));
    let noted = seen.clone();
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let lines = BufReader::new(&client).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            noted.lock().unwrap().extend(head.first().cloned());
            if !head.iter().any(|line| line.ends_with("Basic dXNlcjpodXNo")) {
                let _ = client.write_all(b"HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
                continue;
            }
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
            let server = TcpStream::connect(server).unwrap();
            for (from, to) in [(&client, &server), (&server, &client)] {
                let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
                std::thread::spawn(move || std::io::copy(&mut from, &mut to));
            }
        }
    });
    (address, seen)
}

#[test]
fn a_private_authority_is_trusted_only_when_it_is_named() {
    for service in Service::BOTH {
        let private = Private::start(service);
        let url = format!("https://{}", private.address);
        let refused = private.post(&url, &[("CI_SERVER_TLS_CA_FILE", "gone.pem")]).exits(2);
        refused.says("certificate is not trusted").says("SSL_CERT_FILE").says("gone.pem");
        assert!(private.server.state().requests.is_empty());
        for name in ["SSL_CERT_FILE", "CI_SERVER_TLS_CA_FILE", "NODE_EXTRA_CA_CERTS"] {
            private.post(&url, &[(name, &private.authority)]).exits(0);
        }
        assert!(private.server.only_comment().contains("APPROVED"));
    }
}

#[test]
fn https_goes_through_the_proxy_unless_its_server_is_excepted() {
    for service in Service::BOTH {
        let private = Private::start(service);
        let (proxy, seen) = proxy(private.address);
        let address = format!("http://user:hush@{proxy}");
        let tunnels = |host: &str, name, exceptions| {
            let server = format!("{host}:{}", private.address.port());
            let trust = ("SSL_CERT_FILE", private.authority.as_str());
            let settings = [trust, (name, &address), ("NO_PROXY", exceptions)];
            private.post(&format!("https://{server}"), &settings).exits(0);
            let seen = std::mem::take(&mut *seen.lock().unwrap());
            assert!(seen.iter().all(|line| line.starts_with(&format!("CONNECT {server} "))));
            !seen.is_empty()
        };
        assert!(tunnels("localhost", "HTTPS_PROXY", ""));
        assert!(tunnels("127.0.0.1", "https_proxy", "git.example"));
        assert!(!tunnels("localhost", "HTTPS_PROXY", "git.example, localhost"));
        assert!(!tunnels("127.0.0.1", "HTTPS_PROXY", "127.0.0.0/8"));
        assert!(!tunnels("127.0.0.1", "HTTPS_PROXY", "*"));

        let everything = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"].map(|name| (name, &*address));
        private.post(&private.server.url, &everything).exits(0);
        assert!(seen.lock().unwrap().is_empty(), "a proxy could have read the token");
    }
}

#[test]
fn a_proxy_that_fails_is_named_without_its_password() {
    let private = Private::start(Service::GitLab);
    let (proxy, _) = proxy(private.address);
    for (address, cause) in [
        (format!("user:unsaid@{proxy}"), "proxy authorization required"),
        (format!("gopher://user:unsaid@{proxy}"), "not the address of"),
    ] {
        let output =
            private.post(&format!("https://{}", private.address), &[("HTTPS_PROXY", &address)]);
        let said = output.exits(2).says("HTTPS_PROXY").says(cause).stderr;
        assert!(!said.contains("unsaid") && !said.contains(TOKEN), "{said}");
    }
}

#[test]
fn a_server_that_is_not_https_gets_no_token() {
    for service in Service::BOTH {
        let private = Private::start(service);
        let url = private.server.url.replace("http:", "ftp:");
        private.post(&url, &[]).exits(2).says("is not https");
        assert!(private.server.state().requests.is_empty());
    }
}
