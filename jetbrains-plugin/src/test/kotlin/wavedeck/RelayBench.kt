package wavedeck

import kotlinx.coroutines.cancelChildren
import kotlinx.coroutines.runBlocking
import wavedeck.relay.Endpoint
import wavedeck.relay.Relay
import wavedeck.relay.readFrame
import wavedeck.relay.writeFrame
import java.util.concurrent.LinkedBlockingQueue
import kotlin.system.measureNanoTime

/** Sends a message and waits for the next one. */
private typealias Exchange = (String) -> String

private fun Relay.exchange(): Exchange {
    val inbox = LinkedBlockingQueue<String>()
    attach(
        object : Endpoint {
            override fun opened(channel: String) = inbox.put(channel)
            override fun received(text: String) = inbox.put(text)
        },
    )
    start()
    val channel = inbox.take()
    return { text -> send(channel, text).let { inbox.take() } }
}

private fun Process.exchange(): Exchange = { text -> outputStream.writeFrame(text).let { inputStream.readFrame()!! } }

/** For `npm run bench`: prints the median milliseconds in which the agent, whose command is [args], returns a draft. */
fun main(args: Array<String>) = runBlocking {
    val command = ProcessBuilder(*args, "stdio")
    val ways = mapOf("relayed" to Relay(this) { command }.exchange(), "direct" to command.start().exchange())
    val get = rpc("id" to 1, "method" to "draft/get", "params" to mapOf("key" to "bench"))
    val results = mapOf(1000 to 1000, 100_000 to 100, 1_000_000 to 30).map { (bytes, rounds) ->
        val prompt = mapOf("text" to "val words = listOf(\"some\", \"quoted\", \"text here\")\n".repeat(bytes / 50))
        val params = mapOf("key" to "bench", "prompt" to prompt)
        ways.getValue("direct")(rpc("id" to 1, "method" to "draft/set", "params" to params))
        val times = List(rounds) { ways.mapValues { (_, ask) -> measureNanoTime { check(ask(get).length > bytes) } } }
        ways.mapValues { (way) -> times.map { it.getValue(way) }.sorted()[rounds / 2] / 1e6 } + ("bytes" to bytes)
    }
    println(gson.toJson(results))
    coroutineContext.cancelChildren()
}
