package wavedeck.ide

import com.intellij.openapi.actionSystem.ActionUpdateThread
import com.intellij.openapi.actionSystem.AnAction
import com.intellij.openapi.actionSystem.AnActionEvent
import com.intellij.openapi.actionSystem.CommonDataKeys
import com.intellij.openapi.project.DumbAware
import com.intellij.openapi.project.Project
import java.io.File

abstract class ProjectAction(private val perform: Project.(AnActionEvent) -> Unit) : AnAction(), DumbAware {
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

class AddToChatAction : ProjectAction(Project::addToChat) {
    override fun appliesTo(event: AnActionEvent) = event.localFiles().isNotEmpty()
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
