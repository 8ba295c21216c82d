//! Which Java classes a plain Lucee may have. Frameworks try to load others to learn where they run.

use crate::interpreter::Frame;
use crate::value::Error;

/// The packages of the JDK, of Lucee with its bundles and usual extensions, and of its servlet engine.
const PACKAGES: &str = "java javax jakarta jdk sun com.sun netscape.javascript org.ietf org.w3c org.xml \
    lucee org.lucee org.opencfml railo.loader com.allaire com.intergral.fusiondebug \
    coldfusion.cfc coldfusion.image coldfusion.server coldfusion.sql coldfusion.xml coldfusion.runtime.java \
    coldfusion.runtime.RequestMonitor coldfusion.runtime.SessionTracker coldfusion.runtime.TemplateProxy \
    com.github.f4b6a3 com.jacob com.jcraft com.jezhumble jcifs jencrypt org.ccil org.codehaus \
    org.commonmark org.jsoup org.objectweb org.osgi org.owasp org.slf4j \
    org.apache.catalina org.apache.commons org.apache.coyote org.apache.felix org.apache.http \
    org.apache.juli org.apache.logging org.apache.naming org.apache.oro org.apache.taglibs \
    org.apache.tika org.apache.tomcat org.apache.xml org.apache.xmlcommons \
    com.microsoft.sqlserver com.mysql org.hsqldb org.postgresql org.sqlite";

/// The error for a class that cfmini lacks. It can be caught only if Lucee would surely give it too.
pub fn missing(frame: &Frame, name: &str) -> Error {
    let name = name.trim();
    let is_within = |package| {
        name.strip_prefix(package).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    // A name without a package may be one of `java.lang`, and an application may bring its own jars.
    if !name.contains('.')
        || PACKAGES.split_whitespace().any(is_within)
        || frame.host().setting("javaSettings").is_some()
    {
        return Error::unsupported(format!("the Java class [{name}]"));
    }
    let message = format!(
        "cannot load class through its string name, because no definition for the class with the \
         specified name [{name}] could be found"
    );
    Error::new("lucee.commons.lang.ClassException", message)
}
