package wavedeck.node

import wavedeck.Problem
import java.io.File

/** A Node.js that can run the agent, and the environment that the user's commands expect. */
class Node(val executable: File, val version: String, private val environment: Environment) {
    fun wavedeck(agent: File, subcommand: String): ProcessBuilder {
        // Zips and the IDE's installer lose executable bits.
        val programs = File(agent, "node_modules").walk().filter { it.name in setOf("rg", "spawn-helper") }
        programs.forEach { it.setExecutable(true, false) }
        return command(environment, executable, File(agent, "wavedeck.js"), subcommand)
    }
}

private const val OLDEST = 26
private val PROBED = Regex("^v(\\d+)\\.(\\d+)\\S* (.+)$", RegexOption.MULTILINE)

/** Each holds one folder per version, relative to the home folder. */
private val VERSION_MANAGERS = listOf(
    ".nvm/versions/node", ".volta/tools/image/node", ".asdf/installs/nodejs", ".local/share/mise/installs/node",
    ".local/share/fnm/node-versions", ".fnm/node-versions", "Library/Application Support/fnm/node-versions",
    "AppData/Roaming/fnm/node-versions", "AppData/Roaming/nvm", "AppData/Local/nvm",
)
private val INSTALLERS = listOf("/opt/homebrew/bin", "/usr/local/bin", "C:/Program Files/nodejs").map(::File)

/** A [setting] that does not fit is an error, so that no other Node.js silently takes its place. */
fun findNode(setting: String, base: Environment, home: File, downloads: File, system: List<File> = INSTALLERS): Node {
    val key = base.keys.find { it.equals("PATH", ignoreCase = true) } ?: "PATH"
    val (own, login) = listOf(base[key], loginPath(base)).map { it?.split(File.pathSeparator).orEmpty() }
    val installed = (VERSION_MANAGERS.map { File(home, it) } + downloads)
        .flatMap { it.listFiles().orEmpty().sortedDescending() }
        .flatMap { listOf(File(it, "bin"), File(it, "installation/bin"), File(it, "installation"), it) }
    val found = ((own + login).map(::File) + installed + system).map { File(it, if (isWindows) "node.exe" else "node") }
    val chosen = home.resolve(setting.trim().removePrefix("~/"))
    val candidates = if (setting.isBlank()) found.distinct() else listOf(chosen)

    for (candidate in candidates.filter { it.isAbsolute && it.isFile }) {
        // A version manager's shim picks by folder, so the real program is asked where it is.
        val probe = command(base, candidate, "-p", "process.version+' '+process.execPath").directory(home).capture()
        val (major, minor, path) = PROBED.find(probe.text)?.destructured ?: continue
        if (major.toInt() < OLDEST) continue
        val folders = (login + own + File(path).parent).filter { it.isNotEmpty() }.distinct()
        return Node(File(path), "$major.$minor", base + (key to folders.joinToString(File.pathSeparator)))
    }
    throw if (setting.isBlank()) Problem("node.missing") else Problem("node.unfit", setting)
}

/** An IDE started from a launcher or over SSH has not read the shell's profile. */
private fun loginPath(base: Environment): String? {
    val shell = base["SHELL"]?.takeUnless { isWindows } ?: return null
    // Profiles that start tmux or ask questions know this variable from the IDE itself.
    val quiet = base + ("INTELLIJ_ENVIRONMENT_READER" to "true")
    val output = command(quiet, shell, "-l", "-i", "-c", "echo; env").capture()
    return output.text.lines().findLast { it.startsWith("PATH=") }?.removePrefix("PATH=")
}
