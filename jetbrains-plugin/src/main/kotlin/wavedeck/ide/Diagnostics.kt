package wavedeck.ide

import com.intellij.codeWithMe.ClientId
import com.intellij.openapi.application.ApplicationInfo
import com.intellij.openapi.project.Project
import com.intellij.testFramework.LightVirtualFile
import kotlinx.coroutines.*
import wavedeck.Problem
import wavedeck.node.capture
import java.io.File

/** Tests each link from the page to the model, and opens the report in an editor. */
fun Project.runDiagnostics() {
    showToolWindow()
    wavedeck.scope.launch(Dispatchers.IO + ClientId.coroutineContext()) {
        val system = listOf("os.name", "os.arch", "java.version").joinToString(" ", transform = System::getProperty)
        val node = runCatching { agent.node() }
        val report = listOfNotNull(
            "$NAME ${agent.plugin.version}, ${ApplicationInfo.getInstance().fullApplicationName}, $system",
            probe("page") { awaitPage(ViewKind.TOOL_WINDOW) ?: throw Problem("jcef.missing") },
            probe("node") { node.getOrThrow().run { "$version ($executable)" } },
            probe("agent") { agent.relay.ping() },
            probe("ide") { saveDocuments() },
            node.getOrNull()?.wavedeck(agent.folder, "doctor")?.directory(File(wavedeck.folder))?.capture(60)?.text,
            agent.relay.recentOutput(),
        )
        onEdt { open(LightVirtualFile("wavedeck-diagnostics.txt", report.joinToString("\n").replace("\r", ""))) }
    }
}

private suspend fun probe(link: String, test: suspend () -> Any): String =
    runCatching { withTimeoutOrNull(15_000) { test() } ?: throw Problem("check.silent") }.fold(
        { "ok   ${text("check.$link")} ${it as? String ?: ""}" },
        { "FAIL ${text("check.$link")} ${it.explanation}" },
    )
