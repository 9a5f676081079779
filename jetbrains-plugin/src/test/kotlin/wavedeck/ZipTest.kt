package wavedeck

import com.google.gson.JsonObject
import com.jetbrains.plugin.structure.base.plugin.PluginCreationSuccess
import com.jetbrains.plugin.structure.intellij.plugin.IdePlugin
import com.jetbrains.plugin.structure.intellij.plugin.IdePluginManager
import wavedeck.node.capture
import wavedeck.node.command
import wavedeck.page.Site
import java.io.File
import java.util.Properties
import java.util.zip.ZipFile
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertIs
import kotlin.test.assertTrue

class ZipTest : Sandboxed() {
    private val jars get() = installedAgent.resolveSibling("lib").listFiles()!!.sorted()

    private fun resource(name: String) = javaClass.getResource(name)!!.readText()

    @Test
    fun `JetBrains' validator accepts it with no warning`() {
        val result = IdePluginManager.createManager(home.toPath()).createPlugin(pluginZip.toPath())
        val accepted = assertIs<PluginCreationSuccess<IdePlugin>>(result, "$result")
        assertEquals(emptyList(), (accepted.warnings + accepted.unacceptableWarnings).map { it.message })
        assertEquals(251, accepted.plugin.sinceBuild?.baselineVersion)
    }

    @Test
    fun `it holds every class that it names, and nothing of the IDE or of Kotlin`() {
        assertEquals(listOf("gson", "wavedeck"), jars.map { it.name.substringBefore('-') })
        val classes = ZipFile(jars.last()).use { jar -> jar.stream().map { it.name }.toList() }
            .filter { it.endsWith(".class") }.map { it.removeSuffix(".class").replace('/', '.') }
        assertEquals(emptyList(), classes.filterNot { it.startsWith("wavedeck.") })
        val named = Regex("wavedeck\\.ide\\.\\w+").findAll(resource("/META-INF/plugin.xml")).map { it.value }
        assertEquals(emptyList(), named.toList() - classes.toSet())
    }

    @Test
    fun `it holds the native helpers for every platform`() {
        val files = File(installedAgent, "node_modules").walk().map { it.invariantSeparatorsPath }.toList()
        val helpers = listOf("ripgrep-%s/bin/rg", "node-pty-%s/\\w*pty\\.node")
        val targets = listOf("linux", "darwin", "win32").flatMap { listOf("$it-x64", "$it-arm64") }
        val wanted = helpers.flatMap { helper -> targets.map { Regex(helper.format(it)) } }
        assertEquals(emptyList(), wanted.filter { files.none(it::containsMatchIn) })
    }

    @Test
    fun `the unpacked agent runs a terminal`() = scoped {
        val view = Client(relay()).connected()
        val terminal = "terminalId" to view.call("terminal/open", "cwd" to home.path).asJsonObject.string("terminalId")
        view.call("terminal/write", terminal, "data" to "exit 7\r")
        var output: JsonObject
        do output = view.call("terminal/read", terminal).asJsonObject while (!output.has("exitCode"))
        assertEquals(7, output["exitCode"].asInt)
    }

    @Test
    fun `the unpacked agent reads a history from SQLite`() = scoped {
        val sql = "CREATE TABLE sessions AS SELECT 'a' AS id, 'Kept' AS title; " +
            "CREATE TABLE messages AS SELECT 'a' AS session_id, 1 AS timestamp"
        val create = "new (require('node:sqlite').DatabaseSync)(process.argv[1]).exec(process.argv[2])"
        val database = file(".hermes/state.db", "")
        command(environment, node.executable, "-e", create, database, sql).directory(installedAgent).capture(60)
        val view = Client(relay()).connected()
        view.call("history/watch")
        view.next { "Kept" in "$it" }
    }

    @Test
    fun `the unpacked agent runs ripgrep`() {
        assertContains(node.wavedeck(installedAgent, "doctor").directory(home).capture(60).text, Regex("ok +Search"))
    }

    @Test
    fun `the page is served under the same policy as in a browser`() {
        val served = installedAgent.listFiles()!!.filter { it.extension == "js" }.map { it.readText() }
            .single { "default-src 'none'" in it }
        val policy = Regex("(?:\\w+-src|base-uri|form-action|frame-ancestors) '[^`\";]+").findAll(served)
        assertEquals(policy.joinToString("; ") { it.value }, Site.HEADERS["Content-Security-Policy"])
    }

    @Test
    fun `every text exists in both languages, with the same blanks`() {
        val (english, chinese) = listOf("", "_zh_CN").map { suffix ->
            Properties().apply { load(resource("/messages/Wavedeck$suffix.properties").reader()) }
                .mapValues { "{0}" in "${it.value}" }
        }
        assertEquals(english, chinese)
        val used = File("src/main/kotlin").walk().filter { it.isFile }
            .flatMap { Regex("(?:text|Problem)\\(\"([\\w.]+)\"").findAll(it.readText()) }.map { it.groupValues[1] }
        assertTrue(used.any())
        assertEquals(emptySet(), used.toSet() - english.keys)
    }
}
