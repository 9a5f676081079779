package wavedeck

import org.junit.jupiter.api.condition.DisabledOnOs
import org.junit.jupiter.api.condition.OS
import wavedeck.node.findNode
import java.io.File
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith

fun nodeScript(version: String) = "#!/bin/sh\necho \"v$version $0\"\n"

@DisabledOnOs(OS.WINDOWS)
class NodeTest : Sandboxed() {
    private fun program(path: String, source: String) = file(path, source).apply { setExecutable(true) }

    private fun node(folder: String, version: String) = program("$folder/node", nodeScript(version))

    private fun find(setting: String = "", vararg variables: Pair<String, String>) =
        findNode(setting, mapOf("PATH" to "$home/a:$home/b", *variables), home, File(home, "downloads"), emptyList())

    @Test
    fun `the first on PATH that is new enough wins`() {
        node("a", "25.9.0")
        node(".nvm/versions/node/v28.0.0/bin", "28.0.0")
        assertEquals(node("b", "26.0.0"), find().executable)
    }

    @Test
    fun `the setting wins over PATH`() {
        node("a", "27.0.0")
        assertEquals(node("my tools", "28.1.0"), find("~/my tools/node").executable)
    }

    @Test
    fun `a setting that does not fit is reported rather than passed over`() {
        node("a", "27.0.0")
        for (setting in listOf(node("old", "18.20.0").path, "$home/absent", file("text", "plain").path)) {
            assertEquals("node.unfit", assertFailsWith<Problem> { find(setting) }.key)
        }
    }

    @Test
    fun `the login shell's PATH is searched and comes first for the agent, whatever its profile prints`() {
        val shell = program("shell", "#!/bin/sh\nprintf 'Welcome'\nPATH='$home/login:/usr/bin'\nexec /bin/sh -c \"$4\"")
        val expected = node("login", "27.3.0")
        val found = find("", "SHELL" to shell.path)
        assertEquals(expected, found.executable)
        assertEquals("$home/login:/usr/bin:$home/a:$home/b", found.wavedeck(home, "stdio").environment()["PATH"])
    }

    @Test
    fun `version managers are searched, newest first, even when the shell is broken`() {
        val layouts = listOf(".local/share/fnm/node-versions/%s/installation/bin", ".nvm/versions/node/%s/bin")
        for (layout in layouts) {
            node(layout.format("v26.0.1"), "26.0.1")
            assertEquals(node(layout.format("v27.1.0"), "27.1.0"), find("", "SHELL" to "$home/absent").executable)
        }
    }

    @Test
    fun `a shim is followed to the real program`() {
        val real = node("real", "27.0.0")
        program("a/node", "#!/bin/sh\necho 'shim: a new version is out'\nexec '$real'")
        assertEquals(real, find().executable)
    }

    @Test
    fun `with none that works, Node is missing`() {
        node("a", "16.0.0")
        program("b/node", "#!/bin/sh\necho 'GLIBC_2.28 not found'\nexit 1")
        assertEquals("node.missing", assertFailsWith<Problem> { find() }.key)
    }
}
