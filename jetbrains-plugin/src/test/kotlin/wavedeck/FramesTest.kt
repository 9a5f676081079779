package wavedeck

import wavedeck.relay.readFrame
import wavedeck.relay.writeFrame
import java.io.ByteArrayInputStream
import java.io.ByteArrayOutputStream
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertNull

class FramesTest {
    private fun framed(
        vararg texts: String,
    ) = ByteArrayOutputStream().apply { texts.forEach(::writeFrame) }.toByteArray()

    @Test
    fun `characters that are split across reads arrive whole`() {
        val texts = arrayOf("你好，世界", "", "𠮷 👩‍💻\r\n\r\n")
        val trickle = object : ByteArrayInputStream(framed(*texts)) {
            override fun read(bytes: ByteArray, offset: Int, length: Int) = super.read(bytes, offset, minOf(length, 1))

            override fun readAllBytes() = error("A pipe has no end to read to.")
        }
        assertEquals(texts.toList(), generateSequence(trickle::readFrame).toList())
    }

    @Test
    fun `text before a header is passed over`() {
        assertEquals("{}", ("Now using node v22\n\nno newline".toByteArray() + framed("{}")).inputStream().readFrame())
    }

    @Test
    fun `a frame that is cut short is not delivered`() {
        assertNull(framed("{}").dropLast(1).toByteArray().inputStream().readFrame())
    }
}
