package wavedeck

import wavedeck.node.capture
import wavedeck.node.command
import wavedeck.node.withCertificates
import wavedeck.node.withProxy
import java.io.File
import java.net.InetSocketAddress
import java.security.KeyStore
import java.security.cert.CertificateFactory
import javax.net.ssl.TrustManagerFactory
import javax.net.ssl.X509TrustManager
import kotlin.test.Test
import kotlin.test.assertEquals

class NetworkTest : Sandboxed() {
    private val proxy = InetSocketAddress.createUnresolved("proxy.test", 3128)

    @Test
    fun `the IDE's proxy replaces an inherited one, with its login encoded`() {
        val variables = mapOf("https_proxy" to "http://old.test").withProxy(proxy, listOf("corp\\me", "p@ss w:rd"), "")
        for (name in listOf("https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY")) {
            assertEquals("http://corp%5Cme:p%40ss%20w%3Ard@proxy.test:3128", variables[name])
        }
    }

    @Test
    fun `the IDE's exceptions join the inherited ones`() {
        val variables = mapOf("NO_PROXY" to "own.test").withProxy(proxy, emptyList(), "*.corp.test, 192.168.*,10.*.*.*")
        assertEquals("http://proxy.test:3128", variables["HTTPS_PROXY"])
        assertEquals("own.test,.corp.test,192.168.0.0/16,10.0.0.0/8,localhost,127.0.0.1,::1", variables["NO_PROXY"])
    }

    @Test
    fun `the IDE's certificates join the user's in a file that Node accepts`() {
        val trust = TrustManagerFactory.getInstance("PKIX").apply { init(null as KeyStore?) }.trustManagers.single()
        val (own, added) = (trust as X509TrustManager).acceptedIssuers
        val merged = File(home, "merged.pem")
        val variables = environment.withCertificates(listOf(own), File(home, "own.pem"))
            .withCertificates(listOf(added), merged)
        val read = merged.inputStream().use(CertificateFactory.getInstance("X.509")::generateCertificates)
        assertEquals(listOf(added, own), read.toList())
        // Node warns about a file that it cannot read.
        assertEquals("", command(variables, node.executable, "-e", "tls.createSecureContext()").capture().text)
    }
}
