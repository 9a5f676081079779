package wavedeck.ide

import com.intellij.codeWithMe.ClientId
import com.intellij.openapi.Disposable
import com.intellij.openapi.application.EDT
import com.intellij.openapi.project.Project
import com.intellij.openapi.util.Disposer
import kotlinx.coroutines.*
import kotlinx.coroutines.flow.*
import wavedeck.Problem
import wavedeck.page.PageLink
import java.awt.BorderLayout
import javax.swing.JPanel

enum class ViewKind(val id: String) { TOOL_WINDOW("toolWindow"), WORKBENCH("workbench"), SETTINGS("settings") }

/** The content of a tool window or a tab: the page, or else a notice. It lives on the EDT. */
class View(private val project: Project, val kind: ViewKind) : JPanel(BorderLayout()), Disposable {
    /** In Remote Development, the client that this view is shown to. */
    val client = ClientId.coroutineContext()
    private val service = project.wavedeck
    private val notice = Notice()
    private var lifetime: Disposable? = null

    @Volatile
    var browser: Browser? = null
        private set
    val page: PageLink.Page? get() = browser?.link?.page?.value

    init {
        load()
        service.views.update { it + this }
    }

    /** Builds the browser anew. Nothing is lost, because the agent keeps sessions and drafts. */
    fun load() {
        lifetime?.let(Disposer::dispose)
        removeAll()
        add(notice, BorderLayout.NORTH)
        val scope = service.scope + SupervisorJob(service.scope.coroutineContext.job) + client
        val current = Disposer.newDisposable().also { Disposer.register(this, it) }
        Disposer.register(current) { scope.cancel() }
        lifetime = current
        val view = mapOf("project" to service.folder, "kind" to kind.id)
        browser = runCatching { Browser(scope, current, view) { scope.launch(Dispatchers.EDT) { load() } } }
            .onFailure {
                val key = if (it is Problem || it is LinkageError) "jcef.missing" else "jcef.failed"
                notice.say(text(key, it), remedies(key, ::load))
            }
            .onSuccess { show(it, scope) }
            .getOrNull()
        revalidate()
        repaint()
    }

    private fun show(browser: Browser, scope: CoroutineScope) {
        add(browser.component, BorderLayout.CENTER)
        agent.relay.start()
        combine(agent.download, agent.relay.problem, browser.link.page) { percent, problem, page ->
            browser.component.isVisible = problem == null
            when {
                percent != null -> notice.say(text("download.progress", percent))
                problem != null -> notice.say(problem.explanation, remedies(problem.key, agent.relay::start))
                else -> notice.say(text("view.loading").takeIf { page == null })
            }
        }.launchIn(scope + Dispatchers.EDT)
    }

    private fun remedies(problem: String, retry: () -> Unit) = buildMap<String, () -> Unit> {
        if (problem == "node.missing" || problem.startsWith("download.")) put("button.download") { agent.installNode() }
        put("button.retry", retry)
        put("button.diagnose", project::runDiagnostics)
    }

    override fun dispose() = service.views.update { it - this }
}

/** Waits for a view of that kind, and for its page to speak. Null if the view has no browser. */
suspend fun Project.awaitPage(kind: ViewKind): PageLink.Page? {
    val views = wavedeck.views.first { all -> all.any { it.kind == kind } }
    return views.last { it.kind == kind }.browser?.link?.page?.filterNotNull()?.first()
}
