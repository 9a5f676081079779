package wavedeck

import com.google.gson.JsonArray
import com.google.gson.JsonElement
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.SupervisorJob
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.job
import kotlinx.coroutines.runBlocking
import me.friwi.jcefmaven.CefAppBuilder
import org.cef.browser.CefBrowser
import org.cef.browser.CefFrame
import org.cef.browser.CefMessageRouter
import org.cef.callback.CefCallback
import org.cef.callback.CefQueryCallback
import org.cef.handler.CefMessageRouterHandlerAdapter
import org.cef.handler.CefRequestHandlerAdapter
import org.cef.handler.CefResourceHandlerAdapter
import org.cef.handler.CefResourceRequestHandlerAdapter
import org.cef.misc.BoolRef
import org.cef.misc.IntRef
import org.cef.misc.StringRef
import org.cef.network.CefRequest
import org.cef.network.CefResponse
import wavedeck.node.findNode
import wavedeck.page.PageLink
import wavedeck.page.Site
import wavedeck.relay.ProjectChannel
import wavedeck.relay.Relay
import java.io.File
import java.util.concurrent.Executors
import java.util.concurrent.Semaphore
import java.util.concurrent.TimeUnit.MILLISECONDS
import javax.swing.JFrame
import javax.swing.SwingUtilities
import kotlin.random.Random

/**
 * Stands in for the IDE in e2e/jetbrains: the plugin's relay, link and site in real JCEF, a window per view.
 * It takes commands on stdin and prints what the agent asks of the IDE, both as lines of JSON arrays.
 */
class BrowserHost(private val build: File, private val latency: Long, theme: JsonElement) {
    private val project = File("").absolutePath
    private val home = File(System.getProperty("user.home"))
    private val agent = File(build, "agent")
    private val scope = CoroutineScope(SupervisorJob() + Dispatchers.Default)

    /** The agent starts only when a test allows it, so that the test can look at the page in between. */
    private val starts = Semaphore(1)
    private val relay = Relay(scope) {
        starts.acquire()
        findNode("", System.getenv(), home, home).wavedeck(agent, "stdio")
    }
    private val theme = MutableStateFlow(theme)
    private val links = HashMap<String, PageLink>()
    private val network = Executors.newSingleThreadScheduledExecutor()
    private var diagnostics: JsonElement? = null

    private val channel = ProjectChannel(scope, relay) { method, params ->
        println(gson.toJson(listOf(method, params)))
        if (method == "ide/openSettings") open("settings")
        diagnostics.takeIf { method == "ide/diagnostics" }
    }

    private val cef = CefAppBuilder().apply {
        setInstallDir(File(build, "jcef"))
        setMirrors(emptyList())
        setProgressHandler { _, _ -> }
        cefSettings.windowless_rendering_enabled = false
        cefSettings.root_cache_path = File(home, "jcef").path
        addJcefArgs("--remote-debugging-port=0", "--disable-gpu", "--disable-background-networking", "--no-first-run")
        addJcefArgs("--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
        if (System.getProperty("user.name") == "root") addJcefArgs("--no-sandbox")
    }.build()

    fun run(commands: Sequence<String>) {
        channel.declare("ide/project", mapOf("folder" to project, "trusted" to true))
        relay.start()
        for (command in commands.map { gson.fromJson(it, JsonArray::class.java) }) {
            when (val name = command[0].asString) {
                "open" -> open(command[1].asString)

                "theme" -> theme.value = command[1]

                "diagnostics" -> diagnostics = command[1]

                "perform" -> links.getValue("toolWindow").page.value?.post(name, command[1])

                "restart" -> starts.release()

                "crash" -> ProcessHandle.current().children().filter { "node" in it.info().command().orElse("") }
                    .forEach { it.destroyForcibly() }

                else -> channel.tell(name, command[1].asJsonObject.asMap())
            }
        }
        starts.release()
        runBlocking { scope.coroutineContext.job.cancelAndJoin() }
        // Chromium's helpers end with their parent, and an orderly shutdown of JCEF can hang.
        Runtime.getRuntime().halt(0)
    }

    /** The jitter lets pieces overtake each other. */
    private fun delayed(action: () -> Unit) {
        network.schedule(action, latency + Random.nextLong(latency / 3 + 1), MILLISECONDS)
    }

    private fun open(kind: String) = SwingUtilities.invokeLater {
        if (kind in links) return@invokeLater
        lateinit var browser: CefBrowser
        val link = PageLink(scope, relay, theme, { browser.reload() }) {
            delayed { browser.executeJavaScript(it, Site.URL, 0) }
        }
        links[kind] = link
        val view = mapOf("project" to project, "kind" to kind)
        val config = { mapOf("view" to view, "locale" to "en", "theme" to theme.value) }
        val query = "window.cefQuery({request: '' + piece, onSuccess() {}, onFailure() {}});"
        val client = cef.createClient()
        client.addRequestHandler(SiteHandler(Site(File(agent, "webview"), config, query)))
        client.addMessageRouter(CefMessageRouter.create(QueryHandler { delayed { link.receive(it) } }))
        browser = client.createBrowser(Site.URL, false, false)
        JFrame(kind).apply {
            add(browser.uiComponent)
            if (kind == "toolWindow") setBounds(0, 0, 400, 800) else setBounds(420, 0, 1100, 800)
            isVisible = true
        }
    }
}

private class QueryHandler(private val receive: (String) -> Unit) : CefMessageRouterHandlerAdapter() {
    override fun onQuery(b: CefBrowser?, f: CefFrame?, id: Long, text: String, p: Boolean, done: CefQueryCallback) =
        true.also {
            receive(text)
            done.success("")
        }
}

/** Like the IDE's own handler, it serves exact paths and refuses every other request. */
private class SiteHandler(private val site: Site) : CefRequestHandlerAdapter() {
    override fun getResourceRequestHandler(
        browser: CefBrowser?,
        frame: CefFrame?,
        request: CefRequest?,
        isNavigation: Boolean,
        isDownload: Boolean,
        initiator: String?,
        disableDefaultHandling: BoolRef?,
    ) = object : CefResourceRequestHandlerAdapter() {
        override fun getResourceHandler(browser: CefBrowser?, frame: CefFrame?, request: CefRequest) =
            site.paths.find { request.url.split('?', '#').first() == "https://${Site.HOST}/$it" }
                ?.let { FileHandler(site, it) } ?: object : CefResourceHandlerAdapter() {}
    }
}

private class FileHandler(private val site: Site, private val path: String) : CefResourceHandlerAdapter() {
    private val stream = site.read(path).inputStream()

    override fun processRequest(request: CefRequest, callback: CefCallback) = true.also { callback.Continue() }

    override fun getResponseHeaders(response: CefResponse, length: IntRef, redirect: StringRef) {
        response.status = 200
        response.mimeType = site.type(path)
        for ((name, value) in Site.HEADERS) response.setHeaderByName(name, value, true)
    }

    override fun readResponse(out: ByteArray, wanted: Int, read: IntRef, callback: CefCallback): Boolean {
        read.set(stream.readNBytes(out, 0, wanted))
        return read.get() > 0
    }
}

fun main(args: Array<String>) {
    val commands = System.`in`.bufferedReader()
    val theme = gson.fromJson(commands.readLine(), JsonArray::class.java)[1]
    BrowserHost(File(args[0]), args[1].toLong(), theme).run(commands.lineSequence())
}
