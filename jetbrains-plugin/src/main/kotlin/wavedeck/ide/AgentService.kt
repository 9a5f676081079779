package wavedeck.ide

import com.intellij.ide.plugins.cl.PluginAwareClassLoader
import com.intellij.openapi.application.ApplicationManager
import com.intellij.openapi.application.PathManager
import com.intellij.openapi.options.advanced.AdvancedSettings
import com.intellij.util.EnvironmentUtil
import com.intellij.util.net.ProxyConfiguration.StaticProxyConfiguration
import com.intellij.util.net.ProxyCredentialStore
import com.intellij.util.net.ProxySettings
import com.intellij.util.net.ssl.CertificateManager
import kotlinx.coroutines.*
import kotlinx.coroutines.flow.MutableStateFlow
import wavedeck.Problem
import wavedeck.node.*
import wavedeck.relay.Relay
import java.io.File
import java.net.*

val agent: AgentService get() = ApplicationManager.getApplication().getService(AgentService::class.java)

private val NODE_RELEASE = URI("https://nodejs.org/dist/latest-v26.x/")

/** The IDE's one agent. It starts with the first view, and ends when the IDE cancels [scope]. */
class AgentService(private val scope: CoroutineScope) {
    val plugin = (javaClass.classLoader as PluginAwareClassLoader).pluginDescriptor
    val folder: File = plugin.pluginPath.resolve("agent").toFile()
    private val home = File(System.getProperty("user.home"))
    private val downloads = File(PathManager.getSystemPath(), "wavedeck/node")

    val relay = Relay(scope) { node().wavedeck(folder, "stdio").directory(home) }

    /** In percent, while Node.js is being downloaded. */
    val download = MutableStateFlow<Int?>(null)

    fun node(): Node = findNode(AdvancedSettings.getString("wavedeck.node"), environment(), home, downloads)

    fun installNode() = scope.launch(Dispatchers.IO) {
        if (!download.compareAndSet(null, 0)) return@launch
        runCatching {
            downloadNode(NODE_RELEASE, downloads) {
                ensureActive()
                download.value = it
            }
            relay.start()
        }.onFailure { relay.problem.value = it as? Problem ?: Problem("download.failed", "$it") }
        download.value = null
    }

    private fun environment(): Environment {
        val certificates = CertificateManager.getInstance().trustManager.acceptedIssuers.toList()
        val base = EnvironmentUtil.getEnvironmentMap()
            .withCertificates(certificates, downloads.resolveSibling("certificates.pem"))
        // A proxy script can differ by address, but Node.js takes one proxy: that for an ordinary outside host.
        val proxy = ProxySelector.getDefault().select(URI("https://example.com")).first()
        if (proxy.type() != Proxy.Type.HTTP) return base
        val address = proxy.address() as InetSocketAddress
        val login = ProxyCredentialStore.getInstance().getCredentials(address.hostString, address.port)
        val manual = ProxySettings.getInstance().getProxyConfiguration() as? StaticProxyConfiguration
        val secrets = listOfNotNull(login?.userName, login?.getPasswordAsString())
        return base.withProxy(address, secrets, manual?.exceptions.orEmpty())
    }
}
