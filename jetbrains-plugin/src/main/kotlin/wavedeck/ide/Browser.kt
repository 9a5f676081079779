package wavedeck.ide

import com.intellij.DynamicBundle
import com.intellij.ide.ui.LafManagerListener
import com.intellij.openapi.Disposable
import com.intellij.openapi.actionSystem.CustomShortcutSet
import com.intellij.openapi.application.ApplicationManager
import com.intellij.openapi.editor.colors.EditorColorsListener
import com.intellij.openapi.editor.colors.EditorColorsManager
import com.intellij.openapi.util.Disposer
import com.intellij.openapi.util.SystemInfo
import com.intellij.ui.jcef.*
import com.intellij.ui.jcef.utils.JBCefLocalRequestHandler
import com.intellij.ui.jcef.utils.JBCefStreamResourceHandler
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.flow.MutableStateFlow
import wavedeck.Problem
import wavedeck.page.PageLink
import wavedeck.page.Site
import java.awt.event.KeyEvent
import javax.swing.JComponent

/** The page's own keys, as docs/guide.md lists them. */
private val PAGE_KEYS = run {
    val (command, alt) = if (SystemInfo.isMac) "meta" to "control alt" else "control" to "alt"
    listOf("ESCAPE", "F3", "shift F3", "F6", "alt UP", "alt DOWN", "alt ENTER", "$command ENTER", "$command F") +
        "BCHKNOQWX".map { "$alt $it" } + "NO".map { "$alt shift $it" }
}

/** The webview in JCEF. Where the IDE lacks JCEF this class fails to load, so views must not name JCEF's types. */
class Browser(scope: CoroutineScope, lifetime: Disposable, view: Map<String, String>, reload: () -> Unit) {
    val component: JComponent
    val link: PageLink

    init {
        if (!JBCefApp.isSupported()) throw Problem("jcef.missing")
        val browser = JBCefBrowser().also { Disposer.register(lifetime, it) }
        val theme = MutableStateFlow(currentTheme())
        ApplicationManager.getApplication().messageBus.connect(lifetime).apply {
            subscribe(LafManagerListener.TOPIC, LafManagerListener { theme.value = currentTheme() })
            subscribe(EditorColorsManager.TOPIC, EditorColorsListener { theme.value = currentTheme() })
        }
        link = PageLink(scope, agent.relay, theme, reload) {
            if (!browser.isDisposed) browser.cefBrowser.executeJavaScript(it, Site.URL, 0)
        }
        // The page lacks the function of a query that is made after the browser is shown.
        val query = JBCefJSQuery.create(browser as JBCefBrowserBase)
        query.addHandler { piece -> null.also { link.receive(piece) } }

        val locale = DynamicBundle.getLocale().toLanguageTag()
        val config = { mapOf("view" to view, "locale" to locale, "theme" to theme.value) }
        val site = Site(agent.folder.resolve("webview"), config, query.inject("piece"))
        // A handler per browser, since one for a whole scheme does nothing in Remote Development.
        val requests = JBCefLocalRequestHandler("https", Site.HOST)
        for (path in site.paths) {
            requests.addResource(path) {
                JBCefStreamResourceHandler(site.read(path).inputStream(), site.type(path), browser, Site.HEADERS)
            }
        }
        // This adds a request handler too, and some releases heed only the last.
        browser.disableNavigation()
        browser.jbCefClient.addRequestHandler(requests, browser.cefBrowser)
        browser.loadURL(Site.URL)
        component = browser.component

        // An action on the component outranks the keymap. Off screen it also takes the key from the page.
        ProjectAction {
            if (browser.isOffScreenRendering) browser.cefBrowser.sendKeyEvent(it.inputEvent as KeyEvent)
        }.registerCustomShortcutSet(CustomShortcutSet.fromString(*PAGE_KEYS.toTypedArray()), component)
    }
}
