//! The way to a server: through a proxy if there is one, trusting the authorities that this machine
//! is told to trust.

use std::error::Error;
use std::net::IpAddr;
use std::path::Path;
use std::sync::Arc;

use reqwest::{Client, NoProxy, Proxy, Url};
use rustls::{ClientConfig, RootCertStore};
use rustls_native_certs::{load_certs_from_paths, load_native_certs};

use super::failure::Failure;
use super::variable;
use crate::error::causes;

/// Files of authorities that are trusted beside the system's. GitLab's runner sets the first, and
/// a GitHub runner behind a private authority has the second for the actions written in Node.
const EXTRA_AUTHORITIES: [&str; 2] = ["CI_SERVER_TLS_CA_FILE", "NODE_EXTRA_CA_CERTS"];

pub struct Network {
    pub client: Client,
    has_proxy: bool,
    /// Authorities that could not be loaded. That matters only if a certificate is then refused.
    unloaded: Vec<String>,
}

impl Network {
    pub fn to(server: &Url) -> Result<Self, Failure> {
        let broken = |error: &dyn Error| {
            Failure::Other(format!("cannot start the HTTP client: {}", causes(error)))
        };
        let (roots, unloaded) = authorities();
        // rustls now prefers aws-lc, a large C library that every build from source would compile.
        #[allow(deprecated)]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .map_err(|error| broken(&error))?
            .with_root_certificates(roots)
            .with_no_client_auth();
        let mut builder = Client::builder()
            .tls_backend_preconfigured(tls)
            .redirect(reqwest::redirect::Policy::none())
            .no_proxy();
        // Plain http is for loopback, and a proxy would be able to read the token in it.
        let proxy = if server.scheme() == "https" { proxy()? } else { None };
        let has_proxy = proxy.is_some();
        if let Some(proxy) = proxy {
            builder = builder.proxy(proxy);
        }
        Ok(Self { client: builder.build().map_err(|error| broken(&error))?, has_proxy, unloaded })
    }

    /// Why a request got no answer.
    pub fn failure(&self, error: &(dyn Error + 'static)) -> Failure {
        let chain: Vec<_> = std::iter::successors(Some(error), |error| cause_of(*error)).collect();
        let root = chain.last().map(ToString::to_string).unwrap_or_default();
        let refused = |error: &&(dyn Error + 'static)| {
            matches!(error.downcast_ref(), Some(rustls::Error::InvalidCertificate(_)))
        };
        if chain.iter().any(refused) {
            let unloaded: String = self.unloaded.iter().map(|note| format!(". {note}")).collect();
            return Failure::Other(format!(
                "the server's certificate is not trusted ({root}). For a private authority, set \
                 SSL_CERT_FILE to its PEM file{unloaded}"
            ));
        }
        let proxy = if self.has_proxy { " (HTTPS_PROXY is set)" } else { "" };
        Failure::Outage(format!("{root}{proxy}"))
    }
}

/// The `source` of an I/O error skips the error that it wraps.
fn cause_of<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a (dyn Error + 'static)> {
    match error.downcast_ref::<std::io::Error>().and_then(std::io::Error::get_ref) {
        Some(wrapped) => Some(wrapped),
        None => error.source(),
    }
}

/// Whether nobody on the way can read what is sent there.
pub fn is_private(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    let loopback = host == "localhost"
        || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
    url.scheme() == "https" || (url.scheme() == "http" && loopback)
}

fn proxy() -> Result<Option<Proxy>, Failure> {
    // The lower case wins, as in curl and git.
    let setting = |name: &str| variable(&name.to_lowercase()).or_else(|| variable(name));
    let exceptions = setting("NO_PROXY").unwrap_or_default();
    // To reqwest, `*` stands for every name but for no IP address.
    let is_off = exceptions.split(',').any(|entry| entry.trim() == "*");
    let Some(address) = setting("HTTPS_PROXY").filter(|_| !is_off) else { return Ok(None) };
    let address = if address.contains("://") { address } else { format!("http://{address}") };
    let url = Url::parse(&address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    // The value may hold a password, so it is not quoted.
    let proxy = url.and_then(|url| Proxy::https(url).ok()).ok_or_else(|| {
        Failure::Other("HTTPS_PROXY is not the address of an http or https proxy".into())
    })?;
    Ok(Some(proxy.no_proxy(NoProxy::from_string(&exceptions))))
}

/// `SSL_CERT_FILE` and `SSL_CERT_DIR` take the place of the system's store, as in OpenSSL.
fn authorities() -> (RootCertStore, Vec<String>) {
    let (mut roots, mut unloaded) = (RootCertStore::empty(), Vec::new());
    let system = load_native_certs();
    roots.add_parsable_certificates(system.certs);
    unloaded.extend(system.errors.first().map(|error| format!("Not loaded: {error}")));
    for name in EXTRA_AUTHORITIES {
        let Some(path) = variable(name) else { continue };
        let found = load_certs_from_paths(Some(Path::new(&path)), None);
        if roots.add_parsable_certificates(found.certs).0 == 0 {
            unloaded.push(format!("No certificate could be read from {name} ({path})"));
        }
    }
    (roots, unloaded)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_is_for_loopback_only() {
        let private = |url| is_private(&Url::parse(url).unwrap());
        for url in ["https://git.example/api/v3", "http://127.0.0.1:80/x", "http://[::1]:80"] {
            assert!(private(url), "{url}");
        }
        for url in ["http://git.example", "http://localhost:1@git.example", "ftp://localhost"] {
            assert!(!private(url), "{url}");
        }
    }
}
