package wavedeck.node

import java.io.File
import java.net.InetSocketAddress
import java.net.URLEncoder
import java.security.cert.Certificate
import java.util.Base64

/** [login] is a user name and a password, or empty. [exceptions] is the IDE's list of hosts, with `*` as wildcard. */
fun Environment.withProxy(proxy: InetSocketAddress, login: List<String>, exceptions: String): Environment {
    val user = login.joinToString(":") { URLEncoder.encode(it, Charsets.UTF_8).replace("+", "%20") }
    val host = proxy.hostString.let { if (':' in it) "[$it]" else it }
    val address = "http://${if (login.isEmpty()) "" else "$user@"}$host:${proxy.port}"
    val direct = "${get("no_proxy") ?: get("NO_PROXY").orEmpty()},$exceptions,localhost,127.0.0.1,::1".split(",")
        .map { it.trim().replace("*.", ".") }.filter { it.isNotEmpty() }.joinToString(",", transform = ::asSubnet)
    // Programs disagree on which spelling they read.
    return this + mapOf("HTTP_PROXY" to address, "HTTPS_PROXY" to address, "NO_PROXY" to direct)
        .flatMap { (name, value) -> listOf(name to value, name.lowercase() to value) }
}

/** NO_PROXY has no wildcards, so `192.168.*` becomes `192.168.0.0/16`. */
private fun asSubnet(entry: String): String {
    val known =
        Regex("(\\d+(?:\\.\\d+){0,2})\\.+\\*").matchEntire(entry)?.groupValues?.get(1)?.split(".") ?: return entry
    return (known + List(4 - known.size) { "0" }).joinToString(".", postfix = "/${known.size * 8}")
}

/** Node.js reads a single file of extra certificates, so the user's own are copied into [file] too. */
fun Environment.withCertificates(certificates: List<Certificate>, file: File): Environment {
    val own = get("NODE_EXTRA_CA_CERTS")?.let(::File)?.takeIf { it.isFile }?.readText().orEmpty()
    val base64 = Base64.getMimeEncoder(64, "\n".toByteArray())
    val blocks = certificates.map {
        "-----BEGIN CERTIFICATE-----\n${base64.encodeToString(it.encoded)}\n-----END CERTIFICATE-----"
    }
    file.parentFile.mkdirs()
    file.writeText((blocks + own).joinToString("\n"))
    return this + ("NODE_EXTRA_CA_CERTS" to file.path)
}
