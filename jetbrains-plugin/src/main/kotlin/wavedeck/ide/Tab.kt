package wavedeck.ide

import com.intellij.openapi.fileEditor.*
import com.intellij.openapi.project.DumbAware
import com.intellij.openapi.project.Project
import com.intellij.openapi.util.Disposer
import com.intellij.openapi.util.UserDataHolderBase
import com.intellij.openapi.vfs.VirtualFile
import com.intellij.testFramework.LightVirtualFile
import kotlinx.coroutines.withTimeoutOrNull
import java.beans.PropertyChangeListener

/** What an editor tab shows. A project keeps one of each kind, so opening it again focuses the tab. */
class Tab(val kind: ViewKind) : LightVirtualFile(text("tab.${kind.id}"))

val Project.editors: FileEditorManager get() = FileEditorManager.getInstance(this)

fun Project.open(file: VirtualFile) = editors.openFile(file, true)

/** A remote client may be unable to show a browser in a tab. Another view then shows the settings. */
suspend fun Project.openSettings() = onEdt {
    open(wavedeck.settingsTab)
    if (withTimeoutOrNull(10_000) { awaitPage(ViewKind.SETTINGS) } == null) {
        editors.closeFile(wavedeck.settingsTab)
        performInPage("showSettings")
    }
}

class TabProvider : FileEditorProvider, DumbAware {
    override fun accept(project: Project, file: VirtualFile) = file is Tab
    override fun createEditor(project: Project, file: VirtualFile): FileEditor = TabEditor(project, file as Tab)
    override fun getEditorTypeId() = NAME
    override fun getPolicy() = FileEditorPolicy.HIDE_DEFAULT_EDITOR
}

private class TabEditor(project: Project, private val tab: Tab) : UserDataHolderBase(), FileEditor {
    private val view = View(project, tab.kind)

    override fun getComponent() = view
    override fun getPreferredFocusedComponent() = view.browser?.component
    override fun getName() = tab.name
    override fun getFile() = tab
    override fun isModified() = false
    override fun isValid() = true
    override fun setState(state: FileEditorState) = Unit
    override fun addPropertyChangeListener(listener: PropertyChangeListener) = Unit
    override fun removePropertyChangeListener(listener: PropertyChangeListener) = Unit
    override fun dispose() = Disposer.dispose(view)
}
