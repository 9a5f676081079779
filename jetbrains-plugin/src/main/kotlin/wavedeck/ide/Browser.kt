package wavedeck.ide

import com.intellij.DynamicBundle
import com.intellij.ide.ui.LafManagerListener
import com.intellij.openapi.Disposable
import com.intellij.openapi.application.ApplicationManager
import com.intellij.openapi.editor.colors.EditorColorsListener
import com.intellij.openapi.editor.colors.EditorColorsManager
import com.intellij.openapi.util.Disposer
import com.intellij.ui.jcef.JBCefApp
import com.intellij.ui.jcef.JBCefBrowser
import com.intellij.ui.jcef.JBCefBrowserBase
import com.intellij.ui.jcef.JBCefJSQuery
import com.intellij.ui.jcef.utils.JBCefLocalRequestHandler
import com.intellij.ui.jcef.utils.JBCefStreamResourceHandler
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.flow.MutableStateFlow
import wavedeck.Problem
import wavedeck.page.PageLink
import wavedeck.page.Site
import javax.swing.JComponent

/** The webview in JCEF. Where the IDE lacks JCEF this class fails to load, so views must not name JCEF's types. */
class Browser(scope: CoroutineScope, lifetime: Disposable, view: Map<String, String>) {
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
        link = PageLink(scope, agent.relay, theme) {
            if (!browser.isDisposed) browser.cefBrowser.executeJavaScript(it, Site.URL, 0)
        }
        // The page lacks the function of a query that is made after the browser is shown.
        val query = JBCefJSQuery.create(browser as JBCefBrowserBase)
        query.addHandler {
            link.receive(it)
            null
        }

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
        browser.jbCefClient.addRequestHandler(requests, browser.cefBrowser)
        browser.disableNavigation()
        browser.loadURL(Site.URL)
        component = browser.component
    }
}
