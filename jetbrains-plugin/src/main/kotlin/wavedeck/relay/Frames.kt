package wavedeck.relay

import java.io.InputStream
import java.io.OutputStream

private val LENGTH = Regex("content-length: *(\\d{1,9})\r\n\r\n$", RegexOption.IGNORE_CASE)

fun OutputStream.writeFrame(text: String) {
    val body = text.toByteArray()
    write("Content-Length: ${body.size}\r\n\r\n".toByteArray())
    write(body)
    flush()
}

/** Null at the end of the stream. Passes over text before a header, which a script in NODE_OPTIONS may print. */
fun InputStream.readFrame(): String? {
    var seen = ""
    while (true) {
        val byte = read().takeIf { it >= 0 }?.toChar() ?: return null
        seen = seen.takeLast(40) + byte
        val length = if (byte == '\n') LENGTH.find(seen)?.groupValues?.get(1)?.toInt() else null
        if (length != null) return readNBytes(length).takeIf { it.size == length }?.decodeToString()
    }
}
