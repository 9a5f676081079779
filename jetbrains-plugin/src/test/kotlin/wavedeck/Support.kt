package wavedeck

import com.google.gson.JsonElement
import com.google.gson.JsonObject
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.job
import kotlinx.coroutines.runBlocking
import org.junit.jupiter.api.io.TempDir
import wavedeck.node.Node
import wavedeck.node.findNode
import wavedeck.relay.Endpoint
import wavedeck.relay.Relay
import java.io.File
import java.util.zip.ZipFile
import kotlin.io.path.createTempDirectory
import kotlin.time.Duration

val pluginZip = File(System.getProperty("wavedeck.zip"))

/** The agent as an IDE installs it: outside the checkout, and with no executable bit. */
val installedAgent: File by lazy {
    val folder = createTempDirectory("IDE plugins")
    Runtime.getRuntime().addShutdownHook(Thread { folder.toFile().deleteRecursively() })
    ZipFile(pluginZip).use { zip ->
        for (entry in zip.stream().filter { !it.isDirectory }) {
            val file = folder.resolve(entry.name).toFile().apply { parentFile.mkdirs() }
            file.writeBytes(zip.getInputStream(entry).readBytes())
        }
    }
    folder.resolve("wavedeck/agent").toFile()
}

/** Gives each test a home folder of its own, and none of the user's environment but the way to Node.js. */
abstract class Sandboxed {
    @TempDir
    lateinit var home: File

    val environment get() = System.getenv().filterKeys { it.uppercase() in setOf("PATH", "SYSTEMROOT") } +
        mapOf("HOME" to home.path, "USERPROFILE" to home.path)

    val node: Node by lazy { findNode("", environment, home, home) }

    fun CoroutineScope.relay(patience: Duration = Duration.parse("60s"), agent: () -> File = { installedAgent }) =
        Relay(this, Duration.ZERO, patience) { node.wavedeck(agent(), "stdio").directory(home) }.apply { start() }

    fun file(path: String, content: String) = File(home, path).apply {
        parentFile.mkdirs()
        writeText(content)
    }

    /** Ends whatever the test has started, and waits for that. */
    fun scoped(test: suspend CoroutineScope.() -> Unit) = runBlocking {
        test()
        coroutineContext.job.children.forEach { it.cancel() }
    }
}

fun agentProcess(): ProcessHandle = ProcessHandle.current().children().toList().single()

/** Plays a view. */
class Client(private val relay: Relay) : Endpoint {
    private val channels = Channel<String>(Channel.UNLIMITED)
    private val messages = Channel<JsonObject>(Channel.UNLIMITED)
    private val passed = mutableListOf<JsonObject>()
    private var requests = 0
    val closings = Channel<Unit>(Channel.UNLIMITED)
    lateinit var channel: String

    init {
        relay.attach(this)
    }

    suspend fun connected() = apply { channel = channels.receive() }

    fun ask(method: String, vararg params: Pair<String, Any>): Int =
        (++requests).also { relay.send(channel, rpc("id" to it, "method" to method, "params" to mapOf(*params))) }

    suspend fun reply(id: Int): JsonObject = next { it["id"]?.asInt == id }

    suspend fun call(method: String, vararg params: Pair<String, Any>): JsonElement =
        reply(ask(method, *params)).let { it["result"] ?: error("$it") }

    suspend fun notification(method: String): JsonObject =
        next { it["method"]?.asString == method }.getAsJsonObject("params")

    suspend fun next(wanted: (JsonObject) -> Boolean): JsonObject {
        while (passed.none(wanted)) passed += messages.receive()
        return passed.removeAt(passed.indexOfFirst(wanted))
    }

    override fun opened(channel: String) = channels.trySend(channel).getOrThrow()

    override fun received(text: String) = messages.trySend(parseObject(text)).getOrThrow()

    override fun closed() = closings.trySend(Unit).getOrThrow()
}
