package wavedeck.ide

import com.intellij.ide.trustedProjects.TrustedProjectsListener
import com.intellij.openapi.fileEditor.FileEditorManagerEvent
import com.intellij.openapi.fileEditor.FileEditorManagerListener
import com.intellij.openapi.project.Project
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.withContext
import wavedeck.relay.ProjectChannel
import java.io.File
import kotlin.coroutines.EmptyCoroutineContext

val Project.wavedeck: ProjectService get() = getService(ProjectService::class.java)

/** An open project: its channel to the agent, and its views. */
class ProjectService(private val project: Project, val scope: CoroutineScope) {
    val folder: String = File(project.basePath ?: System.getProperty("user.home")).path
    val views = MutableStateFlow(emptyList<View>())
    val workbenchTab = Tab(ViewKind.WORKBENCH)
    val settingsTab = Tab(ViewKind.SETTINGS)

    val channel = ProjectChannel(scope, agent.relay) { method, params ->
        val asker = views.value.find { it.page?.channel == params["view"]?.asString } ?: views.value.lastOrNull()
        withContext(asker?.client ?: EmptyCoroutineContext) { project.answer(method, params) }
    }

    init {
        declareProject()
    }

    fun declareProject() = channel.declare("ide/project", mapOf("folder" to folder, "trusted" to isTrusted()))

    /** The method has moved between the supported releases. With neither, the project counts as untrusted. */
    private fun isTrusted(): Boolean = listOf("trustedProjects" to "isProjectTrusted", "impl" to "isTrusted")
        .firstNotNullOfOrNull { (place, method) ->
            runCatching {
                Class.forName("com.intellij.ide.$place.TrustedProjects").getMethod(method, Project::class.java)
                    .invoke(null, project)
            }.getOrNull()
        } == true
}

class TrustListener : TrustedProjectsListener {
    override fun onProjectTrusted(project: Project) = project.wavedeck.declareProject()

    override fun onProjectUntrusted(project: Project) = project.wavedeck.declareProject()
}

class ActiveFileListener(private val project: Project) : FileEditorManagerListener {
    override fun selectionChanged(event: FileEditorManagerEvent) {
        // The user who turns to the workbench still means the file that they came from.
        if (event.newFile is Tab) return
        val path = event.newFile?.takeIf { it.isInLocalFileSystem }?.let { File(it.path).path }
        project.wavedeck.channel.declare("ide/activeFile", mapOf("path" to path))
    }
}
