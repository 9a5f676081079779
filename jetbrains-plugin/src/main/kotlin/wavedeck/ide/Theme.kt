package wavedeck.ide

import com.intellij.openapi.editor.colors.EditorColorsManager
import com.intellij.ui.JBColor
import com.intellij.ui.jcef.JBCefApp
import java.awt.Color
import javax.swing.UIManager

/** The `HostTheme` of the protocol. */
fun currentTheme(): Map<String, Any> {
    val editor = EditorColorsManager.getInstance().globalScheme
    val font = UIManager.getFont("Label.font")
    val text = UIManager.getColor("Label.foreground")

    // A theme may leave any key out, and then gets its text colour at some opacity.
    fun color(key: String, alpha: Int = 255) = UIManager.getColor(key) ?: Color(text.red, text.green, text.blue, alpha)
    val colors = mapOf(
        "panel" to (UIManager.getColor("ToolWindow.background") ?: color("Panel.background")),
        "editor" to editor.defaultBackground,
        "text" to text,
        "mutedText" to color("Label.infoForeground", 170),
        "border" to color("Component.borderColor", 50),
        "field" to color("TextField.background"),
        "hover" to color("ActionButton.hoverBackground", 20),
        "selection" to color("List.selectionInactiveBackground", 40),
        "accent" to color("Button.default.startBackground"),
        "link" to color("Link.activeForeground"),
    )
    return mapOf(
        "dark" to !JBColor.isBright(),
        "colors" to colors.mapValues { "#%08x".format(it.value.rgb.rotateLeft(8)) },
        "fontFamily" to font.family,
        "fontSize" to JBCefApp.normalizeScaledSize(font.size),
        "codeFontFamily" to editor.editorFontName,
        "codeFontSize" to JBCefApp.normalizeScaledSize(editor.editorFontSize),
    )
}
