package wavedeck

import com.jetbrains.plugin.structure.base.plugin.PluginCreationSuccess
import com.jetbrains.plugin.structure.intellij.plugin.IdePlugin
import com.jetbrains.plugin.structure.intellij.plugin.IdePluginManager
import wavedeck.node.capture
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
    fun `it holds ripgrep for every platform, and the unpacked agent can run its own`() {
        val programs = File(installedAgent, "node_modules/@vscode").walk().filter { it.nameWithoutExtension == "rg" }
        assertEquals(6, programs.count())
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
