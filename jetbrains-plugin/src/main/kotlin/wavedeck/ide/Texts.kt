package wavedeck.ide

import com.intellij.DynamicBundle
import wavedeck.Problem
import java.awt.BorderLayout
import java.awt.GridLayout
import javax.swing.*

private val bundle = DynamicBundle(Problem::class.java, "messages.Wavedeck")

fun text(key: String, vararg values: Any): String = bundle.getMessage(key, *values)

val Throwable.explanation: String get() = if (this is Problem) text(key, detail) else "$this"

/** Says what is wrong and offers what to do, in plain Swing, which works whatever else does not. */
class Notice : JPanel(BorderLayout(0, 12)) {
    private val message = JTextArea().apply {
        isEditable = false
        isOpaque = false
        lineWrap = true
        wrapStyleWord = true
        font = UIManager.getFont("Label.font")
    }
    private val buttons = JPanel(GridLayout(0, 1, 0, 4))

    init {
        border = BorderFactory.createEmptyBorder(16, 16, 16, 16)
        add(message, BorderLayout.NORTH)
        add(buttons, BorderLayout.WEST)
    }

    fun say(words: String?, actions: Map<String, () -> Unit> = emptyMap()) {
        isVisible = words != null
        // A long stack trace must not push the buttons out of sight.
        message.text = words?.take(700)
        buttons.removeAll()
        for ((key, action) in actions) buttons.add(JButton(text(key)).apply { addActionListener { action() } })
        revalidate()
    }
}
