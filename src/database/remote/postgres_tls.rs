//! PostgreSQL's `sslmode`, on rustls.

use std::sync::Arc;

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::address::{Address, Tls};
use crate::database::failure;
use crate::value::Result;

pub fn connector(address: &Address) -> Result<MakeRustlsConnect> {
    let build = || -> Result<_, Box<dyn std::error::Error>> {
        let mut roots = RootCertStore::empty();
        match &address.authorities {
            Some(file) => {
                for certificate in CertificateDer::pem_file_iter(file)? {
                    roots.add(certificate?)?;
                }
            }
            None => roots.extend(webpki_roots::TLS_SERVER_ROOTS.iter().cloned()),
        }
        #[allow(deprecated, reason = "the other provider takes minutes to build")]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let strict =
            WebPkiServerVerifier::builder_with_provider(roots.into(), crypto.clone()).build()?;
        let verifier = Arc::new(Verifier { strict, mode: address.tls });
        let config =
            ClientConfig::builder_with_provider(crypto).with_safe_default_protocol_versions()?;
        Ok(config.dangerous().with_custom_certificate_verifier(verifier))
    };
    let config = build().map_err(|cause| failure(format!("cannot use sslrootcert: {cause}")))?;
    Ok(MakeRustlsConnect::new(config.with_no_client_auth()))
}

/// Checks as much of the server's certificate as the mode asks for.
#[derive(Debug)]
struct Verifier {
    strict: Arc<WebPkiServerVerifier>,
    mode: Tls,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        chain: &[CertificateDer],
        host: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        use CertificateError::{NotValidForName, NotValidForNameContext};
        match self.strict.verify_server_cert(certificate, chain, host, ocsp, now) {
            _ if self.mode < Tls::VerifyAuthority => Ok(ServerCertVerified::assertion()),
            // The name is checked last, so the chain has passed.
            Err(Error::InvalidCertificate(NotValidForName | NotValidForNameContext { .. }))
                if self.mode == Tls::VerifyAuthority =>
            {
                Ok(ServerCertVerified::assertion())
            }
            verdict => verdict,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.strict.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.strict.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.strict.supported_verify_schemes()
    }
}
