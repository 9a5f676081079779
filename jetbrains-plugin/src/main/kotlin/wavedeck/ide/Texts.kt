package wavedeck.ide

import com.intellij.DynamicBundle
import wavedeck.Problem

private val bundle = DynamicBundle(Problem::class.java, "messages.Wavedeck")

fun text(key: String, vararg values: Any): String = bundle.getMessage(key, *values)

val Throwable.explanation: String get() = if (this is Problem) text(key, detail) else "$this"
