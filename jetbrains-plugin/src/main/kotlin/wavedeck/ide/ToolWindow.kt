package wavedeck.ide

import com.intellij.openapi.actionSystem.ActionManager
import com.intellij.openapi.project.DumbAware
import com.intellij.openapi.project.Project
import com.intellij.openapi.wm.*
import com.intellij.ui.content.ContentFactory

/** Also the id of the tool window and of the notification group. */
const val NAME = "Wavedeck"

fun Project.showToolWindow() = ToolWindowManager.getInstance(this).getToolWindow(NAME)?.activate(null)

class ChatWindowFactory : ToolWindowFactory, DumbAware {
    /** Sessions can work in a project whose tool window was never opened, so its channel must exist from the start. */
    override fun init(toolWindow: ToolWindow) = toolWindow.project.wavedeck.declareProject()

    override fun createToolWindowContent(project: Project, toolWindow: ToolWindow) {
        val view = View(project, ViewKind.TOOL_WINDOW)
        val content = ContentFactory.getInstance().createContent(view, null, false)
        content.setDisposer(view)
        toolWindow.contentManager.addContent(content)
        val actions = listOf("$NAME.OpenWorkbench", "$NAME.Reload").map(ActionManager.getInstance()::getAction)
        toolWindow.setTitleActions(actions)
    }
}
