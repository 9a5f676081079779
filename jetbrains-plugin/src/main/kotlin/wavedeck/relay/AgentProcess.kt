package wavedeck.relay

import kotlinx.coroutines.*
import kotlinx.coroutines.channels.ReceiveChannel
import java.util.concurrent.TimeUnit.SECONDS
import kotlin.concurrent.thread

/** Runs the agent until it exits, and returns its code. However this ends, the agent's whole process tree ends too. */
suspend fun runAgent(
    command: ProcessBuilder,
    outbox: ReceiveChannel<String>,
    receive: (String) -> Unit,
    log: (String) -> Unit,
): Int = withContext(Dispatchers.IO) {
    val process = command.start()
    val writer = launch { runCatching { process.outputStream.use { for (text in outbox) it.writeFrame(text) } } }

    // Threads, because a read cannot be cancelled, and a stray child may hold the pipe open.
    fun reader(read: () -> Unit) = thread(isDaemon = true, name = "Wavedeck agent") {
        runCatching(read).onFailure { process.destroy() }
    }
    val readers = listOf(
        reader { generateSequence(process.inputStream::readFrame).forEach(receive) },
        reader { process.errorStream.reader().forEachLine(log) },
    )
    // After a crash the system no longer knows whose children these were.
    var family = emptyList<ProcessHandle>()
    try {
        while (!runInterruptible { process.waitFor(2, SECONDS) }) family = process.descendants().toList()
        readers.forEach { it.join(1000) }
        process.exitValue()
    } finally {
        family += process.descendants().toList()
        // That closes stdin, on which the agent saves its sessions and exits.
        writer.cancel()
        process.waitFor(4, SECONDS)
        (family + process.toHandle()).forEach { it.destroyForcibly() }
        process.waitFor()
    }
}
