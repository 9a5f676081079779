package wavedeck.node

import wavedeck.Problem
import java.io.File
import java.net.URI
import java.security.DigestInputStream
import java.security.MessageDigest
import java.util.HexFormat
import kotlin.io.path.createTempDirectory

/** How Node.js names this machine's archive. */
val archiveSuffix: String = run {
    val processor = if (System.getProperty("os.arch") == "aarch64") "arm64" else "x64"
    val unix = if (System.getProperty("os.name").startsWith("Mac")) "darwin" else "linux"
    if (isWindows) "-win-$processor.zip" else "-$unix-$processor.tar.gz"
}

/** Installs the build that [release] lists into a folder of [downloads]: whole and verified, or not at all. */
fun downloadNode(release: URI, downloads: File, progress: (percent: Int) -> Unit) {
    // URLConnection follows the proxy and certificates that are set in the IDE.
    fun connect(name: String) = release.resolve(name).toURL().openConnection().apply {
        connectTimeout = 30_000
        readTimeout = 30_000
    }
    val sums = connect("SHASUMS256.txt").getInputStream().use { it.reader().readLines() }
    val (expected, name) = sums.find { it.endsWith(archiveSuffix) }?.split("  ") ?: throw Problem("download.none")
    downloads.mkdirs()
    val staging = createTempDirectory(downloads.toPath(), ".partial").toFile()
    try {
        val archive = File(staging, "archive")
        val connection = connect(name)
        val sha256 = MessageDigest.getInstance("SHA-256")
        DigestInputStream(connection.getInputStream(), sha256).use { input ->
            for (bytes in generateSequence { input.readNBytes(256 * 1024).takeIf { it.isNotEmpty() } }) {
                archive.appendBytes(bytes)
                progress((100 * archive.length() / connection.contentLengthLong).toInt().coerceIn(0, 100))
            }
        }
        if (HexFormat.of().formatHex(sha256.digest()) != expected) throw Problem("download.damaged")

        // The tar of Windows reads zips. Git's, which may come first on PATH, does not.
        val tar = if (isWindows) "${System.getenv("SystemRoot")}\\System32\\tar.exe" else "tar"
        val unpacked = ProcessBuilder(tar, "-xf", archive.name).directory(staging).capture(seconds = 300)
        if (!unpacked.succeeded) throw Problem("download.failed", unpacked.text)
        val build = staging.listFiles()!!.single { it.isDirectory }
        File(downloads, build.name).deleteRecursively()
        check(build.renameTo(File(downloads, build.name))) { "$downloads" }
    } finally {
        staging.deleteRecursively()
    }
}
