package wavedeck

import com.sun.net.httpserver.SimpleFileServer
import org.junit.jupiter.api.condition.DisabledOnOs
import org.junit.jupiter.api.condition.OS
import wavedeck.node.archiveSuffix
import wavedeck.node.capture
import wavedeck.node.command
import wavedeck.node.downloadNode
import wavedeck.node.findNode
import java.io.File
import java.io.FileNotFoundException
import java.net.InetAddress
import java.net.InetSocketAddress
import java.net.URI
import java.security.MessageDigest
import java.util.HexFormat
import kotlin.random.Random
import kotlin.test.BeforeTest
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertTrue

@DisabledOnOs(OS.WINDOWS)
class DownloadTest : Sandboxed() {
    private val downloads get() = File(home, "downloads")
    private val archive get() = File(home, "release/node-v28.1.0$archiveSuffix")
    private val percents = mutableListOf<Int>()

    @BeforeTest
    fun publish() {
        file("release/node-v28.1.0/bin/node", nodeScript("28.1.0")).setExecutable(true)
        File(home, "release/node-v28.1.0/bulk").writeBytes(Random(1).nextBytes(1_000_000))
        command(environment, "tar", "-czf", archive, "node-v28.1.0").directory(archive.parentFile).capture()
        val sum = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(archive.readBytes()))
        file("release/SHASUMS256.txt", "${"0".repeat(64)}  node-v28.1.0-aix-ppc64.tar.gz\n$sum  ${archive.name}\n")
    }

    private fun download() {
        val address = InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0)
        val server = SimpleFileServer.createFileServer(address, home.toPath(), SimpleFileServer.OutputLevel.NONE)
        server.start()
        try {
            downloadNode(URI("http://127.0.0.1:${server.address.port}/release/"), downloads, percents::add)
        } finally {
            server.stop(0)
        }
    }

    private fun assertNothingInstalled() = assertEquals(emptyList(), downloads.list().orEmpty().toList())

    @Test
    fun `a verified build is installed with progress, and then found`() {
        download()
        assertTrue(percents.size > 2 && percents == percents.sorted() && percents.last() == 100)
        val found = findNode("", emptyMap(), home, downloads, emptyList())
        assertEquals(File(downloads, "node-v28.1.0/bin/node"), found.executable)
    }

    @Test
    fun `a second download replaces the first`() {
        repeat(2) { download() }
        assertEquals(listOf("node-v28.1.0"), downloads.list()!!.toList())
    }

    @Test
    fun `an archive that does not match its checksum is discarded`() {
        archive.appendText("x")
        assertEquals("download.damaged", assertFailsWith<Problem>(block = ::download).key)
        assertNothingInstalled()
    }

    @Test
    fun `a download that fails leaves nothing`() {
        archive.delete()
        assertFailsWith<FileNotFoundException>(block = ::download)
        assertNothingInstalled()
    }

    @Test
    fun `a release with no build for this machine is reported`() {
        file("release/SHASUMS256.txt", "")
        assertEquals("download.none", assertFailsWith<Problem>(block = ::download).key)
    }
}
