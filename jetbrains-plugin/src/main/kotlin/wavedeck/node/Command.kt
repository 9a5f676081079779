package wavedeck.node

import java.io.File
import java.io.IOException
import java.util.concurrent.TimeUnit.SECONDS
import kotlin.io.path.createTempFile

typealias Environment = Map<String, String>

val isWindows = File.separatorChar == '\\'

fun command(environment: Environment, vararg argv: Any): ProcessBuilder = ProcessBuilder(argv.map { "$it" }).apply {
    environment().clear()
    environment().putAll(environment)
}

class Output(val succeeded: Boolean, val text: String)

/** Output goes to a file, since whatever a shell's profile leaves running would hold a pipe open. */
fun ProcessBuilder.capture(seconds: Long = 10): Output {
    val file = createTempFile("wavedeck").toFile()
    return try {
        val process = redirectErrorStream(true).redirectOutput(file).start()
        process.outputStream.close()
        val ended = process.waitFor(seconds, SECONDS)
        if (!ended) (process.descendants().toList() + process.toHandle()).forEach { it.destroyForcibly() }
        Output(ended && process.exitValue() == 0, file.readText().trim())
    } catch (error: IOException) {
        Output(false, "${error.message}")
    } finally {
        file.delete()
    }
}
