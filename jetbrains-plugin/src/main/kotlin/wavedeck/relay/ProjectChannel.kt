package wavedeck.relay

import com.google.gson.JsonObject
import kotlinx.coroutines.*
import wavedeck.*
import java.util.concurrent.ConcurrentHashMap

/** A project's end of the `ide` methods, for as long as [scope] lasts. State is guarded by the relay's lock. */
class ProjectChannel(
    private val scope: CoroutineScope,
    private val relay: Relay,
    private val answer: suspend (method: String, params: JsonObject) -> Any?,
) : Endpoint {
    private val facts = LinkedHashMap<String, String>()
    private val unsent = mutableListOf<String>()
    private val running = ConcurrentHashMap<String, Job>()
    private var channel: String? = null

    init {
        relay.attach(this)
        scope.coroutineContext.job.invokeOnCompletion { relay.detach(this) }
    }

    /** Tells this agent, and each that follows it, what is now the case. */
    fun declare(method: String, params: Map<String, Any?>): Unit = synchronized(relay) {
        facts[method] = notification(method, params)
        channel?.let { relay.send(it, facts.getValue(method)) }
    }

    /** Tells the agent once, as soon as there is one. */
    fun tell(method: String, params: Map<String, Any?>): Unit = synchronized(relay) {
        val message = notification(method, params)
        channel?.let { relay.send(it, message) } ?: unsent.add(message)
    }

    override fun opened(channel: String) {
        this.channel = channel
        for (message in facts.values + unsent) relay.send(channel, message)
        unsent.clear()
    }

    override fun received(text: String) {
        val message = parseObject(text)
        val method = message["method"]?.asString ?: return
        val params = message.getAsJsonObject("params") ?: JsonObject()
        val asker = channel ?: return
        // A command that waited behind a dialog must not run long after the user was told that it failed.
        if (method == "$/cancelRequest") running["$asker ${params.string("id")}"]?.cancel()
        val id = message["id"] ?: return
        val key = "$asker ${id.asString}"
        running[key] = scope.launch {
            val reply = runCatching { "result" to answer(method, params).takeIf { it != Unit } }
                .getOrElse { "error" to mapOf("code" to -32000, "message" to (it.message ?: "$it")) }
            relay.send(asker, rpc("id" to id, reply))
        }
        running[key]?.invokeOnCompletion { running.remove(key) }
    }

    override fun closed() {
        channel = null
    }
}
