package wavedeck

import com.google.gson.JsonObject
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.awaitCancellation
import wavedeck.relay.ProjectChannel
import wavedeck.relay.Relay
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertEquals

class ProjectChannelTest : Sandboxed() {
    private fun CoroutineScope.project(relay: Relay, answer: suspend (String, JsonObject) -> Any? = { _, _ -> }) =
        ProjectChannel(this, relay, answer).apply {
            declare("ide/project", mapOf("folder" to home.path, "trusted" to true))
        }

    private suspend fun Client.greeted() = connected().apply {
        call("initialize", "ide" to mapOf("project" to home.path, "kind" to "toolWindow"))
    }

    @Test
    fun `a view's request reaches its project, marked with the view`() = scoped {
        val relay = relay()
        val asked = CompletableDeferred<String>()
        project(relay) { method, params -> asked.complete("$method ${params["line"]} ${params.string("view")}") }
        val view = Client(relay).greeted()
        view.call("ide/openFile", "path" to "$home/a.kt", "line" to 7)
        assertEquals("ide/openFile 7 ${view.channel}", asked.await())
    }

    @Test
    fun `a failure in the IDE reaches the view`() = scoped {
        val relay = relay()
        project(relay) { _, _ -> throw NoClassDefFoundError("没有终端") }
        val view = Client(relay).greeted()
        val reply = view.reply(view.ask("ide/terminal", "cwd" to home.path, "command" to "true"))
        assertContains(reply.getAsJsonObject("error").string("message"), "没有终端")
    }

    @Test
    fun `a request that the agent has given up on is not carried out`() = scoped {
        val outcome = CompletableDeferred<Unit>()
        val waiting = CompletableDeferred<Unit>()
        val channel = project(Relay(this) { error("unused") }) { _, _ ->
            try {
                waiting.complete(Unit)
                awaitCancellation()
            } finally {
                outcome.complete(Unit)
            }
        }
        channel.opened("c1")
        channel.received(rpc("id" to 4, "method" to "ide/terminal"))
        waiting.await()
        channel.received(rpc("method" to "$/cancelRequest", "params" to mapOf("id" to 4)))
        outcome.await()
    }

    @Test
    fun `what is added before the agent runs is delivered, and the active file outlasts a restart`() = scoped {
        val relay = Relay(this) { node.wavedeck(installedAgent, "stdio") }
        project(relay).apply {
            declare("ide/activeFile", mapOf("path" to "$home/open.kt"))
            tell("ide/addToChat", mapOf("path" to "$home/added.kt"))
        }
        relay.start()
        val view = Client(relay).greeted()
        assertEquals("$home/added.kt", view.notification("ide/addToChat").string("path"))

        agentProcess().destroyForcibly()
        view.closings.receive()
        Client(relay).greeted().next { "ide/activeFile" in "$it" && "open.kt" in "$it" }
    }
}
