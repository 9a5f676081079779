package wavedeck.ide

import com.intellij.codeInsight.daemon.impl.DaemonCodeAnalyzerEx
import com.intellij.diff.DiffContentFactory
import com.intellij.diff.DiffManager
import com.intellij.diff.requests.SimpleDiffRequest
import com.intellij.lang.annotation.HighlightSeverity
import com.intellij.openapi.application.readAction
import com.intellij.openapi.fileEditor.FileDocumentManager
import com.intellij.openapi.fileEditor.OpenFileDescriptor
import com.intellij.openapi.fileTypes.FileTypeRegistry
import com.intellij.openapi.project.Project
import com.intellij.openapi.vfs.LocalFileSystem
import com.intellij.openapi.vfs.VfsUtil
import com.intellij.openapi.vfs.newvfs.ManagingFS
import kotlinx.coroutines.*
import java.io.File

private suspend fun find(file: File) =
    withContext(Dispatchers.IO) { LocalFileSystem.getInstance().refreshAndFindFileByIoFile(file) }

suspend fun Project.openFile(path: String, line: Int?) {
    val file = find(File(path)) ?: error(text("file.missing", path))
    // Line -1 leaves the caret where it is.
    onEdt { OpenFileDescriptor(this@openFile, file, (line ?: 0) - 1, 0).navigate(true) }
}

suspend fun Project.showDiff(path: String, before: String, after: String) = onEdt {
    val name = File(path).name
    val type = FileTypeRegistry.getInstance().getFileTypeByFileName(name)
    val (left, right) = listOf(before, after).map { DiffContentFactory.getInstance().create(this@showDiff, it, type) }
    val request = SimpleDiffRequest(name, left, right, text("diff.before"), text("diff.after"))
    DiffManager.getInstance().showDiff(this@showDiff, request)
}

suspend fun saveDocuments() {
    onEdt { FileDocumentManager.getInstance().saveAllDocuments() }
    // From 2026.2 a save reaches the disk later. Earlier releases have no such method, and need none.
    val flush = ManagingFS::class.java.methods.find { it.name == "flushPendingUpdates" && it.parameterCount == 0 }
    withContext(Dispatchers.IO) { flush?.invoke(ManagingFS.getInstance()) }
}

/** The deletion of a file is news to the nearest folder that is left. */
suspend fun refresh(paths: List<String>) = withContext(Dispatchers.IO) {
    for (path in paths.map(::File)) {
        val file = generateSequence(path) { it.parentFile }.find { it.exists() }?.let { find(it) } ?: continue
        VfsUtil.markDirtyAndRefresh(false, path.isDirectory, false, file)
    }
}

/** The IDE analyses only files that an editor shows. For any other, an empty list would be a false all-clear. */
suspend fun highlights(project: Project, path: String): List<Any>? {
    val file = find(File(path)) ?: return null
    val editor = onEdt { project.editors.selectedEditors }.find { it.file == file } ?: return null
    withTimeoutOrNull(5000) {
        do delay(300) while (!readAction { DaemonCodeAnalyzerEx.isHighlightingCompleted(editor, project) })
    } ?: return null
    return readAction {
        val document = FileDocumentManager.getInstance().getDocument(file) ?: return@readAction null
        val found = mutableListOf<Any>()
        DaemonCodeAnalyzerEx.processHighlights(document, project, HighlightSeverity.WARNING, 0, document.textLength) {
            val line = document.getLineNumber(it.actualStartOffset.coerceIn(0, document.textLength)) + 1
            val severity = if (it.severity >= HighlightSeverity.ERROR) "error" else "warning"
            it.description?.let { text -> found += mapOf("line" to line, "severity" to severity, "message" to text) }
            true
        }
        found
    }
}
