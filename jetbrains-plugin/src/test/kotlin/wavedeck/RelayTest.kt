package wavedeck

import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.flow.filterNotNull
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.launch
import wavedeck.relay.Relay
import java.io.File
import java.util.Base64
import kotlin.random.Random
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertNotEquals
import kotlin.test.assertNull
import kotlin.test.assertTrue
import kotlin.time.Duration.Companion.milliseconds

class RelayTest : Sandboxed() {
    private suspend fun Client.saveDraft(key: String, text: String) =
        call("draft/set", "key" to key, "prompt" to mapOf("text" to text))

    private suspend fun Client.draft(key: String) =
        call("draft/get", "key" to key).takeUnless { it.isJsonNull }?.asJsonObject?.string("text")

    private fun fakeAgent(source: String) = file("fake/wavedeck.js", source).parentFile

    @Test
    fun `two views with the same request ids each get their own answers`() = scoped {
        val relay = relay()
        val views = mapOf("a" to Client(relay).connected(), "b" to Client(relay).connected())
        for ((key, view) in views) view.saveDraft(key, "draft $key")
        val asked = List(100) { views.map { (key, view) -> Triple(key, view, view.ask("draft/get", "key" to key)) } }
        for ((key, view, id) in asked.flatten()) {
            assertEquals("draft $key", view.reply(id).getAsJsonObject("result").string("text"))
        }
    }

    @Test
    fun `a view's messages keep their order`() = scoped {
        val view = Client(relay()).connected()
        val ids = List(500) { view.ask("no/such/method") }
        assertEquals(ids, ids.map { view.next { it.has("id") }["id"].asInt })
    }

    @Test
    fun `Chinese text that spans many reads of the pipe survives both ways`() = scoped {
        val view = Client(relay()).connected()
        val text = "汉字é𠮷".repeat(100_000)
        view.saveDraft("new", text)
        assertTrue(text == view.draft("new"))
    }

    @Test
    fun `a message of 20 MB goes both ways`() = scoped {
        val view = Client(relay()).connected()
        val base64 = Base64.getEncoder().encodeToString(Random(1).nextBytes(16_000_000))
        val put = view.call("attachment/put", "name" to "a.bin", "mediaType" to "application/x-a", "base64" to base64)
        val got = view.call("attachment/get", "id" to put.asJsonObject.string("id"))
        assertTrue(base64 == got.asJsonObject.string("base64"))
    }

    @Test
    fun `after a crash a view reattaches, and what it sent to the old agent is dropped`() = scoped {
        val relay = relay()
        val view = Client(relay).connected()
        view.saveDraft("new", "kept")
        val old = view.channel
        agentProcess().destroyForcibly()
        view.closings.receive()
        assertNotEquals(old, view.connected().channel)

        val stale = mapOf("key" to "new", "prompt" to mapOf("text" to "stale"))
        relay.send(old, rpc("id" to 99, "method" to "draft/set", "params" to stale))
        assertEquals("kept", view.draft("new"))
    }

    @Test
    fun `closing a view frees its channel in the agent`() = scoped {
        val relay = relay()
        // More than the agent holds at once.
        repeat(300) { relay.ping() }
    }

    @Test
    fun `an agent that keeps crashing is reported with its output, and can be tried again`() = scoped {
        var agent = fakeAgent("console.error('Cannot find module'); process.exit(3)")
        val relay = relay { agent }
        val view = Client(relay)
        val problem = relay.problem.filterNotNull().first()
        assertEquals("agent.failed", problem.key)
        assertContains(problem.detail, "Cannot find module\nexit 3")

        agent = installedAgent
        relay.start()
        view.connected().call("initialize")
        assertNull(relay.problem.value)
    }

    @Test
    fun `an agent that never answers is reported and ended`() = scoped {
        val relay = relay(patience = 1.milliseconds) { fakeAgent("process.stdin.resume()") }
        assertEquals("agent.silent", relay.problem.filterNotNull().first().key)
        assertEquals(0, ProcessHandle.current().children().count())
    }

    @Test
    fun `a missing Node is reported as such`() = scoped {
        val relay = Relay(this) { throw Problem("node.missing") }.apply { start() }
        assertEquals("node.missing", relay.problem.filterNotNull().first().key)
    }

    @Test
    fun `shutdown ends the agent`() = assertShutdownEnds(1) { installedAgent }

    @Test
    fun `shutdown ends an agent that ignores it, and its children`() = assertShutdownEnds(2) {
        fakeAgent(
            """
            const forever = "setInterval(() => {}, 1000)";
            require("child_process").spawn(process.execPath, ["-e", forever], { detached: true });
            const answer = JSON.stringify({ id: 0, result: {} });
            process.stdout.write("Content-Length: " + answer.length + "\r\n\r\n" + answer);
            eval(forever);
            """,
        )
    }

    private fun assertShutdownEnds(count: Int, agent: () -> File) = scoped {
        val started = CompletableDeferred<Relay>()
        val ide = launch {
            started.complete(relay(agent = agent))
            awaitCancellation()
        }
        Client(started.await()).connected()
        val processes = ProcessHandle.current().descendants().toList()
        assertTrue(processes.size >= count)
        ide.cancelAndJoin()
        processes.forEach { it.onExit().get() }
    }
}
