package wavedeck.ide

import com.google.gson.JsonObject
import com.intellij.ide.BrowserUtil
import com.intellij.ide.impl.ProjectUtil
import com.intellij.notification.*
import com.intellij.openapi.application.EDT
import com.intellij.openapi.project.Project
import com.intellij.openapi.util.text.StringUtil
import kotlinx.coroutines.*
import org.jetbrains.plugins.terminal.TerminalToolWindowManager
import wavedeck.string
import java.nio.file.Path

suspend fun <T> onEdt(block: suspend CoroutineScope.() -> T): T = withContext(Dispatchers.EDT, block)

/** The `hostRequests` of the protocol. */
suspend fun Project.answer(method: String, params: JsonObject): Any? = when (method) {
    "ide/openFile" -> openFile(params.string("path"), params["line"]?.asInt)
    "ide/showDiff" -> showDiff(params.string("path"), params.string("before"), params.string("after"))
    "ide/save" -> saveDocuments()
    "ide/refresh" -> refresh(params.getAsJsonArray("paths").map { it.asString })
    "ide/diagnostics" -> highlights(this, params.string("path"))
    "ide/openSettings" -> openSettings()
    "ide/openProject" -> openProject(Path.of(params.string("path")))
    "ide/openLink" -> onEdt { BrowserUtil.browse(params.string("url")) }
    "ide/terminal" -> onEdt { runInTerminal(params.string("cwd"), params.string("command")) }
    "ide/attention" -> onEdt { callUser(params.string("sessionId"), params.string("title")) }
    else -> error("There is no method $method.")
}

/** Not awaited: the IDE may first ask whether to trust the folder. */
private fun Project.openProject(folder: Path) {
    wavedeck.scope.launch(Dispatchers.IO) { ProjectUtil.openOrImport(folder, null, true) }
}

/** The classic terminal API, because the newer one is absent from 2025.1 and from remote backends. */
private fun Project.runInTerminal(folder: String, command: String) = try {
    val terminal = TerminalToolWindowManager.getInstance(this).createShellWidget(folder, NAME, true, true)
    terminal.sendCommandToExecute(command)
} catch (_: LinkageError) {
    error(text("terminal.missing", command))
}

private fun Project.callUser(sessionId: String, title: String) {
    if (wavedeck.views.value.any { it.kind != ViewKind.SETTINGS && it.isShowing }) return
    val show = NotificationAction.createSimpleExpiring(text("attention.show")) {
        showToolWindow()
        wavedeck.channel.tell("ide/showSession", mapOf("sessionId" to sessionId))
    }
    val content = StringUtil.escapeXmlEntities(title)
    Notification(NAME, text("attention.title"), content, NotificationType.INFORMATION).addAction(show).notify(this)
}
