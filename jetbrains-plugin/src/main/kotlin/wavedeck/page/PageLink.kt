package wavedeck.page

import kotlinx.coroutines.*
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.MutableStateFlow
import wavedeck.gson
import wavedeck.relay.Endpoint
import wavedeck.relay.Relay
import java.util.HexFormat

private const val PIECE = 64 * 1024

/** JSON in ASCII alone survives every conversion between the JVM and Chromium, even when cut inside a character. */
fun asciiJson(value: Any): String = buildString {
    for (char in gson.toJson(value)) if (char <= '~') append(char) else append("\\u", HexFormat.of().toHexDigits(char))
}

/**
 * Joins a browser's page to the relay; `bridge.js` is the other half. Each way runs a stream of lines, one JSON array
 * each, cut into numbered pieces: a huge script freezes the IDE, and a remote browser may deliver out of order.
 */
class PageLink(
    scope: CoroutineScope,
    private val relay: Relay,
    private val theme: Flow<Any>,
    private val reload: () -> Unit,
    private val execute: (script: String) -> Unit,
) {
    private val inbox = Channel<String>(Channel.UNLIMITED)

    /** Null until the page has spoken. A reload makes a new one. */
    val page = MutableStateFlow<Page?>(null)

    init {
        scope.launch(Dispatchers.Default) {
            val seen = HashSet<String>()
            for (piece in inbox) {
                val (id, number, text) = piece.split(" ", limit = 3)
                if (seen.add(id)) {
                    page.value?.job?.cancel()
                    page.value = Page(id, this)
                }
                page.value?.takeIf { it.id == id }?.take(number.toInt(), text)
            }
        }
    }

    /** Only enqueues, since it is called on a thread of the browser. */
    fun receive(piece: String) {
        if (piece == "reload") reload() else inbox.trySend(piece)
    }

    inner class Page(val id: String, scope: CoroutineScope) : Endpoint {
        private val outbox = Channel<List<Any>>(Channel.UNLIMITED)
        private val early = HashMap<Int, String>()
        private val line = StringBuilder()
        private var taken = 0

        @Volatile
        var channel: String? = null

        val job = scope.launch {
            launch { theme.collect { post("theme", it) } }
            relay.attach(this@Page)
            try {
                pump()
            } finally {
                relay.detach(this@Page)
            }
        }

        private suspend fun pump() {
            var sent = 0
            for (first in outbox) {
                val batch = generateSequence(first) { outbox.tryReceive().getOrNull() }
                for (piece in batch.joinToString("") { gson.toJson(it) + "\n" }.chunkedSequence(PIECE)) {
                    execute("window.wavedeckReceive?.(...${asciiJson(listOf(id, sent++, piece))})")
                    // Leaves the browser room to draw, and lets the next batch gather.
                    delay(4)
                }
            }
        }

        fun take(number: Int, text: String) {
            if (number >= taken) early[number] = text
            while (true) {
                val parts = (early.remove(taken) ?: return).split("\n")
                taken++
                for (end in parts.dropLast(1)) {
                    val (channel, message) = gson.fromJson("${line.append(end)}", Array<String>::class.java)
                    line.clear().trimToSize()
                    relay.send(channel, message)
                }
                line.append(parts.last())
            }
        }

        fun post(vararg event: Any) {
            outbox.trySend(event.toList())
        }

        override fun opened(channel: String) {
            this.channel = channel
            post("open", channel)
        }

        override fun received(text: String) = post("message", text)

        override fun closed() = post("close")
    }
}
