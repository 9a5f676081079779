package wavedeck.ide

import com.intellij.openapi.actionSystem.*
import com.intellij.openapi.project.DumbAware
import com.intellij.openapi.project.Project
import kotlinx.coroutines.launch
import java.io.File

open class ProjectAction(private val perform: Project.(AnActionEvent) -> Unit) : AnAction(), DumbAware {
    open fun appliesTo(event: AnActionEvent) = true

    override fun getActionUpdateThread() = ActionUpdateThread.BGT

    override fun update(event: AnActionEvent) =
        event.presentation.setEnabledAndVisible(event.project != null && appliesTo(event))

    override fun actionPerformed(event: AnActionEvent) {
        event.project?.perform(event)
    }
}

class OpenWorkbenchAction : ProjectAction({ open(wavedeck.workbenchTab) })

class ReloadAction : ProjectAction({ wavedeck.views.value.forEach(View::load) })

class DiagnosticsAction : ProjectAction({ runDiagnostics() })

class NewChatAction : ProjectAction({ performInPage("newChat") })

class NextSessionAction : ProjectAction({ performInPage("nextSession") })

class PreviousSessionAction : ProjectAction({ performInPage("previousSession") })

class AddToChatAction : ProjectAction(Project::addToChat) {
    override fun appliesTo(event: AnActionEvent) = event.localFiles().isNotEmpty()
}

/** Hands a `HostAction` of the protocol to the workbench if that is showing, or else to the tool window. */
fun Project.performInPage(action: String) {
    val wide = wavedeck.views.value.any { it.kind == ViewKind.WORKBENCH && it.isShowing }
    if (wide) open(wavedeck.workbenchTab) else showToolWindow()
    wavedeck.scope.launch { awaitPage(if (wide) ViewKind.WORKBENCH else ViewKind.TOOL_WINDOW)?.post("perform", action) }
}

private fun AnActionEvent.localFiles() =
    (getData(CommonDataKeys.VIRTUAL_FILE_ARRAY) ?: emptyArray()).filter { it.isInLocalFileSystem }

private fun Project.addToChat(event: AnActionEvent) {
    val editor = event.getData(CommonDataKeys.EDITOR)
    val selection = editor?.selectionModel?.takeIf { it.hasSelection() }?.let {
        // A selection of whole lines ends at the start of the next one.
        val (first, last) = listOf(it.selectionStart, it.selectionEnd - 1).map(editor.document::getLineNumber)
        mapOf("lines" to mapOf("first" to first + 1, "last" to last + 1))
    }
    for (file in event.localFiles()) {
        wavedeck.channel.tell("ide/addToChat", mapOf("path" to File(file.path).path) + selection.orEmpty())
    }
    showToolWindow()
}
