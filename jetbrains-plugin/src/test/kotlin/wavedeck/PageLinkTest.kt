package wavedeck

import com.google.gson.JsonArray
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.flow.flowOf
import wavedeck.page.PageLink
import wavedeck.page.asciiJson
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertNotEquals
import kotlin.test.assertTrue

class PageLinkTest : Sandboxed() {
    private val scripts = Channel<String>(Channel.UNLIMITED)
    private val streams = HashMap<String, StringBuilder>()

    private fun CoroutineScope.link() = PageLink(this, relay(), flowOf("dark"), reload = {}) { scripts.trySend(it) }

    /** Reads as the bridge script does, up to the page's next event of that name. */
    private suspend fun event(page: String, name: String): String {
        val stream = streams.getOrPut(page, ::StringBuilder)
        while (true) {
            while ('\n' !in stream) {
                val script = scripts.receive()
                assertTrue(script.length < 400_000 && script.all { it in ' '..'~' })
                val (target, _, piece) = gson.fromJson(
                    script.substringAfter("...").dropLast(1),
                    Array<String>::class.java,
                )
                streams.getOrPut(target, ::StringBuilder).append(piece)
            }
            val line = stream.substring(0, stream.indexOf('\n')).also { stream.delete(0, it.length + 1) }
            val event = gson.fromJson(line, JsonArray::class.java)
            if (event[0].asString == name) return event[1].asString
        }
    }

    private fun request(channel: String, method: String, vararg params: Pair<String, Any>) =
        asciiJson(listOf(channel, rpc("id" to 1, "method" to method, "params" to mapOf(*params)))) + "\n"

    @Test
    fun `pieces that come out of order or twice make one message, and the answer comes in bounded pieces`() = scoped {
        val link = link()
        repeat(2) { link.receive("p 0 ") }
        val channel = event("p", "open")
        val text = "𠮷 \"汉\"\n\u2028".repeat(60_000)
        val pieces = request(channel, "draft/set", "key" to "new", "prompt" to mapOf("text" to text)).chunked(65_536)
        for ((index, piece) in pieces.withIndex().reversed()) repeat(2) { link.receive("p ${index + 1} $piece") }
        event("p", "message")

        link.receive("p ${pieces.size + 1} ${request(channel, "draft/get", "key" to "new")}")
        assertTrue(text == parseObject(event("p", "message")).getAsJsonObject("result").string("text"))
    }

    @Test
    fun `a reloaded page gets a fresh channel, which a late greeting of the old page leaves alone`() = scoped {
        val link = link()
        link.receive("old 0 ")
        val old = event("old", "open")
        link.receive("new 0 ")
        val channel = event("new", "open")
        assertNotEquals(old, channel)

        link.receive("old 0 ")
        link.receive("new 1 ${request(channel, "initialize")}")
        assertEquals(1, parseObject(event("new", "message"))["id"].asInt)
    }
}
