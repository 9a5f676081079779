package wavedeck.relay

import kotlinx.coroutines.*
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.flow.MutableStateFlow
import wavedeck.*
import kotlin.time.Duration
import kotlin.time.Duration.Companion.milliseconds
import kotlin.time.Duration.Companion.seconds
import kotlin.time.measureTime

private val HANDSHAKE = rpc("id" to 0, "method" to "initialize", "params" to emptyMap<String, Any>())

/** A view or a project. It gets a new channel from each agent process. Its methods must not block. */
interface Endpoint {
    fun opened(channel: String)
    fun received(text: String)
    fun closed() = Unit
}

/** Keeps one agent running for as long as [scope] lasts, and carries the endpoints' messages to it and back. */
class Relay(
    private val scope: CoroutineScope,
    private val firstPause: Duration = 250.milliseconds,
    private val patience: Duration = 30.seconds,
    private val command: () -> ProcessBuilder,
) {
    /** Why no agent runs, once the relay has given up. */
    val problem = MutableStateFlow<Problem?>(null)
    private val channels = LinkedHashMap<Endpoint, String?>()
    private val stderr = ArrayDeque<String>()
    private var outbox: Channel<String>? = null
    private var supervising = false
    private var channelsOpened = 0

    /** Does nothing unless the agent has yet to run, or has failed. */
    @Synchronized
    fun start() {
        problem.value = null
        if (supervising) return
        supervising = true
        scope.launch(Dispatchers.IO) { runCatching { supervise() }.onFailure { if (isActive) giveUp(it) } }
    }

    @Synchronized
    fun attach(endpoint: Endpoint) {
        channels[endpoint] = null
        if (outbox != null) open(endpoint)
    }

    @Synchronized
    fun detach(endpoint: Endpoint) {
        channels.remove(endpoint)?.let { post("channel/close", "channel" to it) }
    }

    /** Drops what was meant for an earlier process, whose request ids would collide with the new ones. */
    @Synchronized
    fun send(channel: String, text: String) {
        if (channels.containsValue(channel)) post("channel/data", "channel" to channel, "text" to text)
    }

    /** Returns once the agent has answered on a new channel, as it would a view. */
    suspend fun ping() {
        val answer = Job()
        val endpoint = object : Endpoint {
            override fun opened(channel: String) = send(channel, HANDSHAKE)
            override fun received(text: String) = answer.cancel()
        }
        start()
        attach(endpoint)
        runCatching { answer.join() }.also { detach(endpoint) }.getOrThrow()
    }

    @Synchronized
    fun recentOutput(): String = stderr.joinToString("\n")

    private suspend fun supervise(): Nothing {
        var crashes = 0
        while (true) {
            val next = command()
            if (measureTime { log("exit ${runOnce(next)}") } > patience) crashes = 0
            if (++crashes == 5) throw Problem("agent.failed", recentOutput())
            delay(firstPause * (1 shl (crashes - 1)))
        }
    }

    @Synchronized
    private fun giveUp(cause: Throwable) {
        supervising = false
        problem.value = cause as? Problem ?: Problem("agent.failed", "$cause")
    }

    private suspend fun runOnce(next: ProcessBuilder): Int = coroutineScope {
        val queue = Channel<String>(Channel.UNLIMITED)
        queue.send(HANDSHAKE)
        val silence = launch {
            delay(patience)
            throw Problem("agent.silent", recentOutput())
        }
        try {
            runAgent(next, queue, log = ::log, receive = { text ->
                val message = parseObject(text)
                val params = message.getAsJsonObject("params")
                when (message["method"]?.asString) {
                    "channel/data" -> deliver(params.string("channel"), params.string("text"))
                    "channel/close" -> close { it == params.string("channel") }
                    null -> if (message.has("result") && silence.isActive) connect(queue).also { silence.cancel() }
                }
            })
        } finally {
            silence.cancel()
            connect(null)
        }
    }

    @Synchronized
    private fun connect(queue: Channel<String>?) {
        outbox = queue
        if (queue == null) close { true } else channels.keys.toList().forEach(::open)
    }

    private fun open(endpoint: Endpoint) {
        val channel = "c${++channelsOpened}"
        channels[endpoint] = channel
        endpoint.opened(channel)
    }

    @Synchronized
    private fun close(which: (String) -> Boolean) {
        for (endpoint in channels.filterValues { it != null && which(it) }.keys) {
            channels[endpoint] = null
            endpoint.closed()
        }
    }

    @Synchronized
    private fun deliver(channel: String, text: String) {
        channels.entries.find { it.value == channel }?.key?.received(text)
    }

    private fun post(method: String, vararg params: Pair<String, String>) =
        outbox?.trySend(notification(method, mapOf(*params)))

    @Synchronized
    private fun log(line: String) {
        stderr.addLast(line.take(300))
        if (stderr.size > 20) stderr.removeFirst()
    }
}
